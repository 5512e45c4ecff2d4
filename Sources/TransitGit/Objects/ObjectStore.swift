/// Objects and refs: all that is needed from a repository's storage. libgit2 and git's plumbing each provide it.
package protocol ObjectStore: AnyObject {
  /// An object's content. It is an error if the object is missing or of another kind.
  func read(_ kind: ObjectKind, _ id: ObjectID) throws -> [UInt8]

  /// Stores objects and returns their names, in order.
  func write(_ kind: ObjectKind, _ contents: [[UInt8]]) throws -> [ObjectID]

  /// The object that a full ref name leads to, or nil if there is no such ref.
  func resolve(_ ref: String) throws -> ObjectID?

  /// The full name of the branch that HEAD names, born or not; nil if HEAD is detached.
  func currentBranch() throws -> String?

  /// Locks a ref that is expected to be at `old`. Throws a `.locked` error if it is locked or elsewhere.
  func lock(_ ref: String, at old: ObjectID?) throws -> any RefLock

  /// Whether a lock taken by this store stays on disk if the process is killed.
  var leavesLocksWhenKilled: Bool { get }
}

/// A locked ref. Dropping the lock leaves the ref as it was.
package protocol RefLock: AnyObject {
  /// Does all of a move that can fail, short of making it visible.
  func prepare(to new: ObjectID, by committer: Signature, reason: String) throws

  /// Moves the ref as prepared, and unlocks it.
  func commit() throws
}

extension ObjectStore {
  package func write(_ kind: ObjectKind, _ content: [UInt8]) throws -> ObjectID { try write(kind, [content])[0] }

  package func commit(_ id: ObjectID) throws -> Commit { try Commit(id, content: read(.commit, id)) }

  /// The tree with an id; the empty tree for nil.
  package func tree(_ id: ObjectID?) throws -> Tree {
    try id.map { try Tree(content: read(.tree, $0), idLength: $0.bytes.count) } ?? Tree()
  }

  /// The root tree of a commit; nil for no commit.
  package func root(of commit: ObjectID?) throws -> ObjectID? { try commit.map { try self.commit($0).tree } }
}
