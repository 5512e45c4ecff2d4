import CTransitSystem

/// What `lstat` says about a path.
package struct FileStatus: Sendable, Equatable {
  package enum Kind: Sendable { case file, folder, link, other }

  package let kind: Kind
  package let inode: UInt64
  package let size: Int
  /// The last change of content, in nanoseconds since 1970. A user can set it.
  package let modified: Int64
  /// The last change of any kind, in nanoseconds since 1970. Only the kernel sets it.
  package let changed: Int64

  init(_ status: inout stat) {
    kind =
      switch status.st_mode & S_IFMT {
      case S_IFREG: .file
      case S_IFDIR: .folder
      case S_IFLNK: .link
      default: .other
      }
    inode = UInt64(status.st_ino)
    size = Int(status.st_size)
    modified = Self.nanoseconds(transit_modified(&status))
    changed = Self.nanoseconds(transit_changed(&status))
  }

  private static func nanoseconds(_ time: timespec) -> Int64 {
    Int64(time.tv_sec) &* 1_000_000_000 &+ Int64(time.tv_nsec)
  }
}
