import TransitCore
import TransitGit

/// Says what each file and commit message of a store is without some secrets, and without some attachments.
struct Redaction {
  private(set) var scrubber: Scrubber
  private let inSubjects: Scrubber

  /// - Parameters:
  ///   - secrets: The texts to take out.
  ///   - hashes: The attachments to take out.
  init(of secrets: [Secret], attachments hashes: Set<String> = []) {
    scrubber = Scrubber(secrets)
    for hash in hashes { scrubber.attachments[hash] = .some(nil) }
    let inert = secrets.map { CommitMessage.inert($0.text) }.compactMap { try? Secret($0.removingSuffix("…") ?? $0) }
    inSubjects = Scrubber((secrets + inert).map(\.includingCutLines))
  }

  mutating func leaveOut(hash: String) { scrubber.attachments[hash] = .some(nil) }

  mutating func scrubbed(_ record: AnyRecord) throws -> AnyRecord { try scrubber.scrubbed(record) }

  func scrubbed(message: String) -> String { inSubjects.scrubbed(message) }

  /// Some paths in the order in which to give their files: an attachment's content decides what its tasks say.
  static func inOrder<File>(_ files: [File], by path: (File) -> String) -> [File] {
    files.filter { StorePath.isAttachment(path($0)) } + files.filter { !StorePath.isAttachment(path($0)) }
  }

  /// Nil for an attachment that goes. One that holds a secret goes too, unless it is text.
  mutating func scrubbed(_ file: StoreFile) throws -> StoreFile? {
    guard StorePath.isAttachment(file.path) else {
      guard !Self.isLeftAlone(file.path) else { return file }
      return StoreFile(
        path: scrubber.scrubbed(path: file.path), bytes: try scrubber.scrubbed(file.bytes, at: file.path))
    }
    let hash = file.path.lastPathName
    if case .some(nil) = scrubber.attachments[hash] { return nil }
    guard scrubber.isInContent(file.bytes) else { return file }
    let content = MediaType.text(of: file.bytes).map { scrubber.scrubbed($0).bytes }
    let fate = try content.map { (hash: try $0.contentHash, size: $0.count) }
    scrubber.attachments[hash] = .some(fate)
    return fate.flatMap { fate in content.map { StoreFile(path: StorePath.ofAttachment(fate.hash), bytes: $0) } }
  }

  /// The same for a file of a commit. Its new content is stored.
  mutating func scrubbed(_ item: Tree.Item, at path: String, in objects: any ObjectStore) throws -> (
    path: String, item: Tree.Item
  )? {
    guard let blob = item.blob else { return (path, item) }
    let file = StoreFile(path: path, bytes: try objects.read(.blob, blob))
    guard let new = try scrubbed(file) else { return nil }
    var changed = item
    if new.bytes != file.bytes { changed.id = try objects.write(.blob, new.bytes) }
    return (new.path, changed)
  }

  /// Where a file that has been given before is now; nil if it has gone.
  func path(of old: String) -> String? {
    guard StorePath.isAttachment(old), let fate = scrubber.attachments[old.lastPathName] else {
      return scrubber.scrubbed(path: old)
    }
    return fate.map { StorePath.ofAttachment($0.hash) }
  }

  /// These say how the store works, and no other word can take the place of one of theirs.
  private static func isLeftAlone(_ path: String) -> Bool {
    [StorePath.config, StorePath.attributes, StorePath.attachmentAttributes, StorePath.workflow, StorePath.unshared]
      .contains(path)
  }
}
