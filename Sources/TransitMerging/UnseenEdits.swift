import TransitCore
import TransitGit
import TransitStorage

/// The edits of one of our commits that its replayed copy does not show, because the copy leaves their fields as they are.
struct UnseenEdits {
  /// A mark for each edit that gave a field the remote's value, later than the remote did.
  private(set) var repeats: Set<String> = []
  /// Whether an edit lost without adding a superseded value, as one that clears a field does.
  private(set) var hasLoser = false

  var isEmpty: Bool { repeats.isEmpty && !hasLoser }

  /// - Parameters:
  ///   - node: The original commit.
  ///   - copy: The stores before and after its copy.
  ///   - divergence: The two sides.
  init(of node: CommitGraph.Node, copiedAs copy: StoreFit.Change, in divergence: Divergence) throws {
    // A merge and a take only pass on what other commits wrote.
    guard !node.isMerge, !CommitMessage.isSubjectOfTake(node.entry.subject) else { return }
    let reader = divergence.reader
    for (path, file) in node.files where divergence.graph.theirs.paths.contains(path) {
      let blobs =
        try [file.old.first ?? nil, file.new] + [copy.from, copy.to].map { try reader.file(at: path, in: $0)?.blob }
      let records = try blobs.compactMap { try reader.record(at: path, in: $0) }
      guard records.count == blobs.count, Set(records.map(\.id)).count == 1 else { continue }
      let (old, written) = (records[0].record.stored, records[1].record.stored)
      let (before, after) = (records[2].record.stored, records[3].record.stored)
      let history = try divergence.history(of: records[0].id, at: [path], ourCommit: node.id)
      for part in MergeHistory.Part.edited(from: old, to: written) where part.value(in: before) == part.value(in: after)
      {
        try note(
          part, written: part.value(in: written), held: part.value(in: after), in: records[0].id, history: history)
      }
    }
  }

  private mutating func note(
    _ part: MergeHistory.Part, written: JSON?, held: JSON?, in record: RecordID, history: MergeHistory
  ) throws {
    let ours = try history.origin(.ours, part)
    guard ours.standing == .own else { return }
    guard written == held else {
      hasLoser = true
      return
    }
    // A status has a date of its own, and the items of a set need none.
    guard case .field(let field) = part, field != .key("status") else { return }
    let theirs = try history.origin(.theirs, part)
    guard theirs.standing == .own, let ourDate = ours.date, let theirDate = theirs.date, ourDate > theirDate else {
      return
    }
    repeats.insert(try RepeatedWrite.mark(of: field, value: written, in: record))
  }
}
