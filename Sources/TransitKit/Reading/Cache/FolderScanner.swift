import Synchronization
import TransitCore
import TransitSystem

/// Brings the listing of a folder up to date, reading only the files whose stamps have changed.
final class FolderScanner: Sendable {
  /// A stamp tells one file's versions apart, and says nothing of which file it is.
  private struct Version: Hashable {
    let name: String
    let stamp: UInt64
  }

  private let root: String
  private let clockFile: String?
  private let present = Mutex<Int64?>(nil)

  /// - Parameters:
  ///   - root: The folder that holds the store.
  ///   - clockFile: A file to touch, to learn the file system's time.
  init(root: String, clockFile: String?) {
    self.root = root
    self.clockFile = clockFile
  }

  /// The current listing, and whether it differs from `known`. Nil if the folder is gone.
  func scan(_ path: String, known: FolderListing?) throws -> (listing: FolderListing, isNew: Bool)? {
    guard let folder = try Folder(root + "/" + path) else { return nil }
    let status = try folder.status()
    let known = known.flatMap { ByteReader.isIntact(sealed: $0.bytes) ? $0 : nil }
    if let known, known.stamp == status.stamp, isCurrent(known, in: folder) { return (known, false) }

    var reusable: [Version: (kind: FolderListing.Kind, payload: [UInt8])] = [:]
    known?.visit { if $0.isTask { reusable[Version(name: $0.name, stamp: $0.stamp)] = ($0.kind, Array($0.payload)) } }
    var builder = FolderListing.Builder(stamp: lastingStamp(of: status))
    var seen: Set<RecordID> = []
    let canDescend = path.utf8.count { $0 == .slash } <= StorePath.maximumDepth
    for entry in try folder.entries() where !StorePath.isHidden(entry.name) {
      if entry.kind == .folder {
        if canDescend { builder.add(entry.name, StorePath.isCommentFolder(entry.name) ? .commentFolder : .folder) }
      } else if entry.kind == .link || StorePath.isRecordName(entry.name), let status = folder.status(of: entry.name) {
        let stamp = lastingStamp(of: status)
        let version = Version(name: entry.name, stamp: status.stamp)
        guard let (found, payload) = reusable[version] ?? read(entry.name, in: path) else { continue }
        var kind = found
        if kind != .damaged {
          let id = payload.withUnsafeBytes { PackedTask($0).id }
          kind = seen.insert(id).inserted && StorePath.folder(forTask: id) == path ? .task : .strayTask
        }
        // A file may be unreadable only to this user, or only for now, so damage is never taken on trust.
        builder.add(entry.name, kind, stamp: kind == .damaged ? 0 : stamp, payload: payload)
      }
    }
    let listing = builder.finish(path: path)
    return (listing, listing.bytes != known?.bytes)
  }

  /// A file's stamp, or 0 if it changed so recently that another change could leave the stamp the same.
  ///
  /// This is git's rule for racy files. It must be asked before the file is read.
  func lastingStamp(of status: FileStatus) -> UInt64 {
    let now = present.withLock { present in
      let now = present ?? clockFile.flatMap { try? Files.present(touching: $0) } ?? 0
      present = now
      return now
    }
    // A time without a fraction hints at a file system that counts in whole seconds, or in twos.
    let margin: Int64 = status.changed % 1_000_000_000 == 0 ? 2_000_000_000 : 0
    return status.changed < now - margin ? status.stamp : 0
  }

  private func isCurrent(_ listing: FolderListing, in folder: Folder) -> Bool {
    var isCurrent = true
    listing.visit { entry in
      guard isCurrent, entry.isFile else { return }
      let name = entry.rawName.last == 0 ? entry.rawName.baseAddress?.assumingMemoryBound(to: CChar.self) : nil
      isCurrent = name.flatMap(folder.status(of:))?.stamp == entry.stamp
    }
    return isCurrent
  }

  private func read(_ name: String, in folder: String) -> (kind: FolderListing.Kind, payload: [UInt8])? {
    var bytes: [UInt8] = []
    do throws(FileProblem) {
      guard let file = try StoreFile(folder + "/" + name, under: root) else { return nil }
      bytes = file.bytes
      return (.task, PackedTask.pack(try file.decode()))
    } catch {
      return (.damaged, PackedDamage.pack(error, keys: LookupKey.salvaged(from: bytes, name: name)))
    }
  }
}
