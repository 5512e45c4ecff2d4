import TransitCore
import TransitGit
import TransitSystem

/// What other branches' commits have changed, kept in a file. That depends only on their tips and on HEAD.
struct BranchChangesMemo {
  private let layout: RepositoryLayout
  private let head: ObjectID
  private let key: UInt64

  init(for tips: [Ref], head: ObjectID, in layout: RepositoryLayout) {
    self.layout = layout
    self.head = head
    key = Fingerprint.of(tips.flatMap { $0.name.bytes + $0.id.bytes })
  }

  private var file: String { layout.privateFolder + "/branches-1" }

  /// Nil if the file is missing, damaged or about another state.
  func read() -> [BranchChange]? {
    guard let bytes = try? Files.read(file), ByteReader.isIntact(sealed: bytes) else { return nil }
    return bytes.withUnsafeBytes { buffer -> [BranchChange]? in
      var reader = ByteReader(buffer)
      _ = reader.take(8)
      guard reader.number() == key, OwnCommits(layout).lead(from: reader.text(), to: head) else { return nil }
      return reader.list {
        BranchChange(
          branch: $0.text(), base: $0.list { Array($0.block()) }.first,
          file: StoreFile(path: $0.text(), bytes: Array($0.block())))
      }
    }
  }

  /// A failure only means that the changes are worked out again.
  func write(_ changes: [BranchChange]) {
    var writer = ByteWriter()
    writer.put(key)
    writer.put(head.description)
    writer.put(list: changes) { writer, change in
      writer.put(change.branch)
      writer.put(list: change.base.map { [$0] } ?? []) { $0.put(block: $1) }
      writer.put(change.file.path)
      writer.put(block: change.file.bytes)
    }
    try? Files.replace(file, with: writer.sealed, via: "\(file).\(getpid())")
  }
}
