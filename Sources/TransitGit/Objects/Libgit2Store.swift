import CTransitLibgit2
import TransitSystem

private let libraryIsReady = git_libgit2_init() >= 0

/// Makes a libgit2 call and throws its message if it fails.
private func call(_ action: @autoclosure () -> String, _ body: () -> Int32) throws {
  let code = body()
  guard code < 0 else { return }
  let message = git_error_last()?.pointee.message.map { String(cString: $0) } ?? "libgit2 error \(code)"
  throw GitError(action(), message, kind: code == GIT_ELOCKED.rawValue ? .locked : .other)
}

extension ObjectID {
  /// The SHA-1 name that `git hash-object` gives some bytes, whatever hash a repository uses.
  package init(ofBlob content: [UInt8]) throws {
    guard libraryIsReady else { throw GitError("start libgit2", "it failed to initialise") }
    var oid = git_oid()
    try call("hash a blob") { git_odb_hash(&oid, content, content.count, GIT_OBJECT_BLOB) }
    self.init(oid)
  }
  fileprivate init(_ oid: git_oid) { self.init(bytes: withUnsafeBytes(of: oid.id) { Array($0.prefix(20)) }) }

  fileprivate func oid() throws -> git_oid {
    guard bytes.count == 20 else { throw GitError("read object \(short)", "it is not a SHA-1 name") }
    var oid = git_oid()
    try call("read object \(short)") { git_oid_fromraw(&oid, bytes) }
    return oid
  }
}

/// Objects and refs through libgit2. It never touches the index, the working tree or the network.
package final class Libgit2Store: ObjectStore {
  private let repository: OpaquePointer
  private let database: OpaquePointer

  package let leavesLocksWhenKilled = true

  package init(gitDirectory: String) throws {
    guard libraryIsReady else { throw GitError("start libgit2", "it failed to initialise") }
    var (repository, database): (OpaquePointer?, OpaquePointer?)
    do {
      try call("open \(gitDirectory)") {
        git_repository_open_ext(&repository, gitDirectory, GIT_REPOSITORY_OPEN_NO_SEARCH.rawValue, nil)
      }
      try call("open the objects of \(gitDirectory)") { git_repository_odb(&database, repository) }
    } catch {
      git_repository_free(repository)
      throw error
    }
    guard let repository, let database else { throw GitError("open \(gitDirectory)", "libgit2 returned nothing") }
    self.repository = repository
    self.database = database
  }

  deinit {
    git_odb_free(database)
    git_repository_free(repository)
  }

  package func read(_ kind: ObjectKind, _ id: ObjectID) throws -> [UInt8] {
    var object: OpaquePointer? = nil
    var oid: git_oid = try id.oid()
    try call("read object \(id.short)") { git_odb_read(&object, database, &oid) }
    defer { git_odb_object_free(object) }
    guard git_odb_object_type(object) == Self.type(of: kind) else {
      throw GitError("read object \(id.short)", "it is not a \(kind)")
    }
    return Array(UnsafeRawBufferPointer(start: git_odb_object_data(object), count: git_odb_object_size(object)))
  }

  package func write(_ kind: ObjectKind, _ contents: [[UInt8]]) throws -> [ObjectID] {
    try contents.map { content in
      try Interruption.check()
      var oid = git_oid()
      let attempt = { git_odb_write(&oid, self.database, content, content.count, Self.type(of: kind)) }
      // A concurrent `git gc` can remove the empty folder that an object is about to go into.
      if attempt() < 0 { try call("write a \(kind)", attempt) }
      return ObjectID(oid)
    }
  }

  package func resolve(_ ref: String) throws -> ObjectID? {
    var oid = git_oid()
    let code = git_reference_name_to_id(&oid, repository, ref)
    if code == GIT_ENOTFOUND.rawValue { return nil }
    try call("read \(ref)") { code }
    return ObjectID(oid)
  }

  package func currentBranch() throws -> String? {
    var name = "HEAD"
    // A branch can itself be symbolic, as an alias from master to main is.
    for _ in 0..<5 {
      var reference: OpaquePointer?
      let code = git_reference_lookup(&reference, repository, name)
      defer { git_reference_free(reference) }
      if code == GIT_ENOTFOUND.rawValue { break }
      try call("read \(name)") { code }
      guard let target = git_reference_symbolic_target(reference) else { break }
      name = String(cString: target)
    }
    return name == "HEAD" ? nil : name
  }

  package func lock(_ ref: String, at old: ObjectID?) throws -> any RefLock {
    let lock = try Lock(ref, in: self)
    guard try resolve(ref) == old else { throw GitError("lock \(ref)", "it has moved", kind: .locked) }
    return lock
  }

  private static func type(of kind: ObjectKind) -> git_object_t {
    switch kind {
    case .blob: GIT_OBJECT_BLOB
    case .tree: GIT_OBJECT_TREE
    case .commit: GIT_OBJECT_COMMIT
    }
  }

  private final class Lock: RefLock {
    private let ref: String
    /// Kept so that the repository outlives the transaction.
    private let store: Libgit2Store
    private var transaction: OpaquePointer?

    init(_ ref: String, in store: Libgit2Store) throws {
      self.ref = ref
      self.store = store
      try call("lock \(ref)") { git_transaction_new(&transaction, store.repository) }
      try call("lock \(ref)") { git_transaction_lock_ref(transaction, ref) }
    }

    deinit { git_transaction_free(transaction) }

    func prepare(to new: ObjectID, by committer: Signature, reason: String) throws {
      var signature: UnsafeMutablePointer<git_signature>?
      let email = committer.email.isEmpty ? "unknown" : committer.email
      try call("move \(ref)") {
        git_signature_new(&signature, committer.name, email, committer.seconds, committer.zoneMinutes)
      }
      defer { git_signature_free(signature) }
      var oid = try new.oid()
      try call("move \(ref)") { git_transaction_set_target(transaction, ref, &oid, signature, reason) }
    }

    func commit() throws { try call("move \(ref)") { git_transaction_commit(transaction) } }
  }
}
