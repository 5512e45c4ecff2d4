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
  package init(of kind: ObjectKind, _ content: [UInt8]) throws {
    guard libraryIsReady else { throw GitError("start libgit2", "it failed to initialise") }
    var oid = git_oid()
    try call("hash an object") { git_odb_hash(&oid, content, content.count, git_object_string2type(kind.rawValue)) }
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
  /// Where to note each file that is written, if those are to be flushed. libgit2 itself would wait for each in turn.
  var durability: (unflushed: Unflushed, layout: RepositoryLayout)?

  package init(gitDirectory: String) throws {
    guard libraryIsReady else { throw GitError("start libgit2", "it failed to initialise") }
    var (repository, database): (OpaquePointer?, OpaquePointer?)
    do {
      try call("open \(gitDirectory)") {
        git_repository_open_ext(&repository, gitDirectory, GIT_REPOSITORY_OPEN_NO_SEARCH.rawValue, nil)
      }
      try Self.refuseOtherFormats(of: repository)
      try call("open the objects of \(gitDirectory)") { git_repository_odb(&database, repository) }
    } catch {
      git_repository_free(repository)
      throw error
    }
    guard let repository, let database else { throw GitError("open \(gitDirectory)", "libgit2 returned nothing") }
    self.repository = repository
    self.database = database
  }

  /// Transit asks libgit2 only for SHA-1 names, and knows only its locks on files. A later one opens other repositories too.
  private static func refuseOtherFormats(of repository: OpaquePointer?) throws {
    var config: OpaquePointer?
    try call("read the configuration") { git_repository_config_snapshot(&config, repository) }
    defer { git_config_free(config) }
    for (key, usual) in [
      "extensions.objectformat": "sha1", "extensions.compatobjectformat": "", "extensions.refstorage": "files",
    ] {
      var value: UnsafePointer<CChar>?
      guard git_config_get_string(&value, config, key) == 0, let format = value.map({ String(cString: $0) }),
        format != usual
      else { continue }
      throw GitError("open the repository", "\(key) is \(format)")
    }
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
      guard let (unflushed, layout) = durability else { return ObjectID(oid) }
      let (name, folder) = (ObjectID(oid).description, layout.commonDirectory + "/objects")
      let file = "\(folder)/\(name.prefix(2))/\(name.dropFirst(2))"
      // A power cut leaves such a file, which passes for the object.
      if Files.status(file)?.size == 0 {
        try Files.remove(file)
        try call("write a \(kind)", attempt)
      }
      unflushed.note(file, under: folder)
      return ObjectID(oid)
    }
  }

  /// The refs below a folder such as `refs/heads/`, in no order. Symbolic refs are left out.
  func refs(below folder: String) throws -> [Ref] {
    var iterator: OpaquePointer?
    try call("list \(folder)") { git_reference_iterator_glob_new(&iterator, repository, folder + "*") }
    defer { git_reference_iterator_free(iterator) }
    var refs: [Ref] = []
    while true {
      var reference: OpaquePointer?
      let code = git_reference_next(&reference, iterator)
      if code == GIT_ITEROVER.rawValue { return refs }
      try call("list \(folder)") { code }
      defer { git_reference_free(reference) }
      guard let target = git_reference_target(reference) else { continue }
      refs.append(Ref(name: String(cString: git_reference_name(reference)), id: ObjectID(target.pointee)))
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
      guard let (unflushed, layout) = store.durability else { return }
      // libgit2 fills the lock and renames it in one call. It will write these same bytes, which are on the disk by then.
      try Files.write(Array("\(new)\n".utf8), to: layout.lockFile(of: ref))
      unflushed.note(contentOf: layout.lockFile(of: ref))
    }

    func commit() throws {
      try store.durability?.unflushed.flush()
      try call("move \(ref)") { git_transaction_commit(transaction) }
      guard let (unflushed, layout) = store.durability else { return }
      unflushed.note(layout.file(of: ref), under: layout.commonDirectory)
      for log in ["\(layout.commonDirectory)/logs/\(ref)", layout.gitDirectory + "/logs/HEAD"] {
        unflushed.note(contentOf: log)
      }
    }
  }
}
