import CTransitSystem

/// File operations by path. None follows a symbolic link in the last component unless it says so.
package enum Files {
  /// The status of a path, or nil if nothing can be seen there.
  package static func status(_ path: String, followingLinks: Bool = false) -> FileStatus? {
    var status = stat()
    guard fstatat(AT_FDCWD, path, &status, followingLinks ? 0 : AT_SYMLINK_NOFOLLOW) == 0 else { return nil }
    return FileStatus(&status)
  }

  package static func exists(_ path: String) -> Bool { status(path) != nil }

  /// A file's content, or nil if there is no such file.
  package static func read(_ path: String, limit: Int = .max, followingLinks: Bool = false) throws(SystemError)
    -> [UInt8]?
  {
    do {
      // O_NONBLOCK keeps a named pipe in a file's place from stopping the reader for ever.
      let file = try Descriptor(opening: path, flags: O_RDONLY | (followingLinks ? 0 : O_NOFOLLOW | O_NONBLOCK))
      defer { file.close() }
      return try file.readAll(limit: limit)
    } catch {
      if error.isMissing { return nil }
      throw error
    }
  }

  /// The end of a file; nothing if it cannot be read.
  package static func tail(of path: String, bytes count: Int) -> [UInt8] {
    guard let file = try? Descriptor(opening: path, flags: O_RDONLY) else { return [] }
    defer { file.close() }
    lseek(file.number, max(0, lseek(file.number, 0, SEEK_END) - off_t(count)), SEEK_SET)
    var bytes: [UInt8] = []
    _ = try? file.readSome(into: &bytes, atMost: count)
    return bytes
  }

  /// The first line of a small text file, or nil if it cannot be read.
  package static func firstLine(of path: String) -> String? {
    guard let bytes = try? read(path, limit: 65536, followingLinks: true) else { return nil }
    return String(decoding: bytes.prefix { $0 != .lineFeed && $0 != .carriageReturn }, as: UTF8.self)
  }

  package static func write(_ bytes: [UInt8], to path: String, appending: Bool = false) throws(SystemError) {
    let file = try Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_NOFOLLOW | (appending ? O_APPEND : O_TRUNC))
    defer { file.close() }
    try file.write(bytes)
  }

  /// Replaces a file in one step, through a temporary name on the same file system.
  ///
  /// - Parameters:
  ///   - path: The file.
  ///   - bytes: What it is to hold.
  ///   - temporary: A name that nobody else uses.
  ///   - durably: Whether to wait until the content and the name are on the disk.
  package static func replace(_ path: String, with bytes: [UInt8], via temporary: String, durably: Bool = false)
    throws(SystemError)
  {
    do {
      try write(bytes, to: temporary)
      if durably { try flush(temporary) }
      try move(temporary, to: path)
      // Some file systems cannot flush a folder.
      if durably { try? flush(path.parentPath) }
    } catch {
      unlink(temporary)
      throw SystemError("write", path, code: error.code)
    }
  }

  /// Replaces a file of the user's in one step, and keeps its permissions.
  package static func replaceKeepingMode(_ path: String, with bytes: [UInt8]) throws(SystemError) {
    let temporary = "\(path).\(getpid()).new"
    var status = stat()
    if lstat(path, &status) == 0 {
      try systemCall("write", path) { access(path, W_OK) }
      try write([], to: temporary)
      chmod(temporary, status.st_mode & 0o7777)
    }
    try replace(path, with: bytes, via: temporary, durably: true)
  }

  private static func flush(_ path: String) throws(SystemError) {
    let file = try Descriptor(opening: path, flags: O_RDONLY)
    defer { file.close() }
    try systemCall("write", path) { transit_flush(file.number) }
  }

  package static func move(_ path: String, to destination: String) throws(SystemError) {
    try systemCall("replace", destination) { rename(path, destination) }
  }

  package static func hardLink(_ path: String, to destination: String) throws(SystemError) {
    try systemCall("create", destination) { linkat(AT_FDCWD, path, AT_FDCWD, destination, 0) }
  }

  /// Gives a file a second name that keeps its modification time: a hard link, or a copy where there are none.
  package static func duplicate(_ path: String, to destination: String) throws(SystemError) {
    if link(path, destination) == 0 { return }
    guard let original = status(path), let bytes = try read(path) else { throw SystemError("read", path, code: ENOENT) }
    try write(bytes, to: destination)
    let time = timespec(tv_sec: Int(original.modified / 1_000_000_000), tv_nsec: Int(original.modified % 1_000_000_000))
    try systemCall("date", destination) { utimensat(AT_FDCWD, destination, [time, time], 0) }
  }

  /// Removes a file. One that is already gone is no error.
  package static func remove(_ path: String) throws(SystemError) {
    if unlink(path) != 0 && errno != ENOENT && errno != ENOTDIR { throw SystemError("remove", path) }
  }

  /// Removes a folder if it is empty, and says whether it did.
  @discardableResult
  package static func removeIfEmpty(_ path: String) -> Bool { rmdir(path) == 0 }

  /// Removes the folders above a path, from the nearest up to `root`, while they are empty.
  package static func removeEmptyFolders(above path: String, under root: String) {
    var folder = path.parentPath
    while !folder.isEmpty, removeIfEmpty(root + "/" + folder) { folder = folder.parentPath }
  }

  package static func removeTree(_ path: String) throws(SystemError) {
    guard status(path)?.kind == .folder else { return try remove(path) }
    for entry in try Folder.entries(at: path) { try removeTree(path + "/" + entry.name) }
    try systemCall("remove", path) { rmdir(path) }
  }

  /// Creates a folder and any that are missing above it.
  package static func createFolder(_ path: String) throws(SystemError) {
    if mkdir(path, 0o777) == 0 || errno == EEXIST { return }
    guard errno == ENOENT, path.parentPath != path else { throw SystemError("create", path) }
    try createFolder(path.parentPath)
    if mkdir(path, 0o777) != 0 && errno != EEXIST { throw SystemError("create", path) }
  }

  /// Closes a folder to every other user.
  package static func makePrivate(_ folder: String) throws(SystemError) {
    try systemCall("protect", folder) { chmod(folder, 0o700) }
  }

  /// Creates a new private folder whose name starts with `prefix`.
  package static func createTemporaryFolder(prefix: String) throws(SystemError) -> String {
    var template = Array((prefix + "XXXXXX").utf8CString)
    guard mkdtemp(&template) != nil else { throw SystemError("create a folder in", prefix.parentPath) }
    return String(decoding: template.dropLast().map(UInt8.init(bitPattern:)), as: UTF8.self)
  }

  package static func isExecutableByOwner(_ path: String) -> Bool {
    var status = stat()
    return lstat(path, &status) == 0 && status.st_mode & S_IXUSR != 0
  }

  /// Where a symbolic link points; nil if the path is not one.
  package static func linkTarget(_ path: String) -> [UInt8]? {
    var buffer = [CChar](repeating: 0, count: Int(PATH_MAX))
    let count = readlink(path, &buffer, buffer.count)
    return count < 0 ? nil : buffer.prefix(count).map(UInt8.init(bitPattern:))
  }

  /// The absolute path with links resolved, or nil if it does not exist.
  package static func realPath(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  /// The file system's own idea of the present, in nanoseconds, found by touching a file.
  package static func present(touching path: String) throws(SystemError) -> Int64 {
    let file = try Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_NOFOLLOW)
    defer { file.close() }
    // Kernels with fine-grained timestamps give one only to a file whose time was asked for since its last change.
    _ = try file.status()
    try systemCall("date", path) { futimens(file.number, nil) }
    return try file.status().changed
  }
}

extension String {
  /// The path without its last component; empty for a relative path of one component.
  package var parentPath: String {
    guard let slash = utf8.lastIndex(of: .slash) else { return "" }
    return slash == startIndex ? "/" : String(decoding: utf8[..<slash], as: UTF8.self)
  }

  package var lastPathName: String {
    guard let slash = utf8.lastIndex(of: .slash) else { return self }
    return String(decoding: utf8[utf8.index(after: slash)...], as: UTF8.self)
  }

  /// The path itself if it is absolute, else the path below `base`.
  package func resolved(against base: String) -> String { utf8.first == .slash ? self : base + "/" + self }
}
