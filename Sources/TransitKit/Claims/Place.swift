import TransitCore
import TransitGit
import TransitSystem

/// A worktree of a clone, under names that say nothing about the machine.
package struct Place: Hashable, Sendable {
  let clone: String
  let worktree: String

  /// Nil for a worktree that has never claimed anything.
  package init?(_ layout: RepositoryLayout) {
    guard let clone = Self.name(in: layout.cloneNameFile), let worktree = Self.name(in: layout.worktreeNameFile) else {
      return nil
    }
    self.init(clone: clone, worktree: worktree)
  }

  /// The place that an object names with `clone` and `worktree`.
  init?(_ json: JSON) {
    guard let clone = json["clone"].string, let worktree = json["worktree"].string else { return nil }
    self.init(clone: clone, worktree: worktree)
  }

  init(clone: String, worktree: String) {
    self.clone = clone
    self.worktree = worktree
  }

  /// Gives a worktree its names, unless it has them.
  static func establish(_ layout: RepositoryLayout, durably: Bool) throws {
    guard Place(layout) == nil, layout.isWritable else { return }
    try FileLock(layout.sharedFolder + "/naming", patience: .seconds(30))?.holding {
      for file in [layout.cloneNameFile, layout.worktreeNameFile] where name(in: file) == nil {
        try Files.createFolder(file.parentPath)
        try Files.replace(
          file, with: String(UInt64.random(in: .min ... .max), radix: 16).bytes, via: file + ".new", durably: durably)
      }
    }
  }

  /// The name of a clone, if it has one.
  static func cloneName(of layout: RepositoryLayout) -> String? { name(in: layout.cloneNameFile) }

  /// The inode makes a copy of a clone another clone, while one that is moved stays the same.
  private static func name(in file: String) -> String? {
    guard let text = Files.firstLine(of: file)?.nonEmpty, let status = Files.status(file) else { return nil }
    var fingerprint = Fingerprint(seed: status.inode)
    fingerprint.add(text)
    return String(fingerprint.value, width: 16, radix: 16)
  }
}

extension RepositoryLayout {
  fileprivate var cloneNameFile: String { sharedFolder + "/clone-name" }
  fileprivate var worktreeNameFile: String { privateFolder + "/worktree-name" }
}
