/// An open folder. Looking up names relative to it spares the kernel the walk down the whole path.
package final class Folder {
  package struct Entry: Sendable {
    package let name: String
    package let kind: FileStatus.Kind
  }

  private let descriptor: Descriptor

  /// Opens a folder, or returns nil if there is none. A symbolic link counts as none.
  package init?(_ path: String) throws(SystemError) {
    do {
      descriptor = try Descriptor(opening: path, flags: O_RDONLY | O_DIRECTORY | O_NOFOLLOW)
    } catch {
      if error.isMissing || error.code == ELOOP { return nil }
      throw error
    }
  }

  deinit { descriptor.close() }

  /// The entries of the folder at a path, sorted by name; none if there is no such folder.
  package static func entries(at path: String) throws(SystemError) -> [Entry] { try Folder(path)?.entries() ?? [] }

  package func status() throws(SystemError) -> FileStatus { try descriptor.status() }

  package func status(of name: UnsafePointer<CChar>) -> FileStatus? {
    var status = stat()
    guard fstatat(descriptor.number, name, &status, AT_SYMLINK_NOFOLLOW) == 0 else { return nil }
    return FileStatus(&status)
  }

  /// The folder's entries, or those whose names have an ending, sorted by name.
  package func entries(endingIn ending: String = "") throws(SystemError) -> [Entry] {
    let copy = try systemCall("list", descriptor.name) { fcntl(descriptor.number, F_DUPFD_CLOEXEC, 0) }
    guard let stream = fdopendir(copy) else {
      defer { close(copy) }
      throw SystemError("list", descriptor.name)
    }
    defer { closedir(stream) }
    rewinddir(stream)
    var entries: [Entry] = []
    while true {
      errno = 0
      guard let entry = readdir(stream) else { break }
      let offset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
      let text = UnsafeRawPointer(entry).advanced(by: offset).assumingMemoryBound(to: CChar.self)
      guard case let start = strlen(text) - ending.utf8.count, start >= 0, strcmp(text + start, ending) == 0 else {
        continue
      }
      let name = String(cString: text)
      if name == "." || name == ".." { continue }
      let kind: FileStatus.Kind =
        switch Int(entry.pointee.d_type) {
        case Int(DT_REG): .file
        case Int(DT_DIR): .folder
        default: status(of: name)?.kind ?? .other
        }
      entries.append(Entry(name: name, kind: kind))
    }
    guard errno == 0 else { throw SystemError("list", descriptor.name) }
    return entries.sorted { strcmp($0.name, $1.name) < 0 }
  }
}
