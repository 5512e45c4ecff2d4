import CTransitSystem

/// Files and folders that have been changed, and that a power cut could still undo or leave empty.
///
/// Flushing them together takes about as long as flushing one, since the disk gets all of them before the first wait.
package final class Unflushed {
  private var files: Set<String> = []
  private var folders: Set<String> = []

  /// Past this many, flushing their whole file system is quicker.
  private static let mostOneByOne = 500

  package init() {}

  /// Notes that a file has new content and a new name, or is gone.
  ///
  /// - Parameters:
  ///   - path: The file.
  ///   - root: A folder above it that is known to be on the disk. Those in between may be new.
  package func note(_ path: String, under root: String) {
    files.insert(path)
    var folder = path.parentPath
    while folder.hasPrefix(root), folder != "/" {
      folders.insert(folder)
      folder = folder.parentPath
    }
  }

  /// Notes a file whose name does not matter yet.
  package func note(contentOf path: String) { files.insert(path) }

  /// Notes that names in a folder have changed.
  package func note(namesIn folder: String) { folders.insert(folder) }

  /// Notes a new folder, with all that is in it.
  package func note(tree folder: String) throws(SystemError) {
    folders.formUnion([folder, folder.parentPath])
    for entry in try Folder.entries(at: folder) where entry.kind != .link {
      if entry.kind == .folder {
        try note(tree: folder + "/" + entry.name)
      } else {
        files.insert(folder + "/" + entry.name)
      }
    }
  }

  package func forget() { (files, folders) = ([], []) }

  /// Waits until all are on the disk.
  package func flush() throws(SystemError) {
    defer { forget() }
    guard files.count <= Self.mostOneByOne else { return try flushFileSystems() }
    for path in files where files.count > 1 { try Self.withOpen(path, transit_start_flush) }
    for path in files.sorted() + folders.sorted() { try Self.flush(path, by: transit_flush) }
  }

  private func flushFileSystems() throws(SystemError) {
    var seen: Set<dev_t> = []
    for folder in folders {
      var status = stat()
      guard stat(folder, &status) == 0, seen.insert(status.st_dev).inserted else { continue }
      try Self.flush(folder, by: transit_flush_file_system)
    }
  }

  private static func flush(_ path: String, by call: (Int32) -> Int32) throws(SystemError) {
    try withOpen(path) { number throws(SystemError) in
      // Some file systems cannot flush a folder.
      do throws(SystemError) { try systemCall("write", path) { call(number) } } catch {
        guard error.code == EINVAL else { throw error }
      }
    }
  }

  /// What is gone, or is a link, has no content to flush.
  private static func withOpen(_ path: String, _ body: (Int32) throws(SystemError) -> Void) throws(SystemError) {
    let file: Descriptor
    do { file = try Descriptor(opening: path, flags: O_RDONLY | O_NOFOLLOW | O_NONBLOCK) } catch {
      if error.isMissing || error.code == ELOOP { return }
      throw error
    }
    defer { file.close() }
    try body(file.number)
  }
}
