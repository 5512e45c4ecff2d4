import TransitGit

@testable import TransitCore
@testable import TransitKit

/// The parsers of what comes from another clone or a sandbox.
extension FuzzedParser {
  /// An ancestor and two sides, with a zero byte between them.
  static let merges = FuzzedParser(name: "merges") {
    let vectors = try JSON(parsing: file("specs/transit-v1/vectors/merges.json")).array ?? []
    let common = vectors.first?["common"].object?.dictionary ?? [:]
    return vectors.filter { $0["merged"] != .null }.map { vector in
      ["base", "a", "b"].map { JSON(common.merging(vector[$0].object?.dictionary ?? [:]) { $1 }).compactText }
        .joined(separator: "\0").bytes
    }
  } check: { bytes in
    let copies = bytes.split(separator: 0).map { try? AnyRecord(.task, file: Array($0)) }
    guard copies.count == 3, let ours = copies[1], let theirs = copies[2],
      let merged = try? RecordMerge.merge(base: copies[0], ours: ours, theirs: theirs)
    else { return }
    try promise("a merge can be read back", try AnyRecord(.task, file: merged.record.file).id == merged.id)
    try promise(
      "a merge has no first side", try RecordMerge.merge(base: copies[0], ours: theirs, theirs: ours) == merged)
  }

  static let workflows = FuzzedParser(name: "workflows") {
    let own = """
      {"prefix": "WEB", "statuses": [{"name": "new", "category": "ready", "limit": 3}, {"name": "qa", "category": "review",
      "requires": ["checklist"]}, {"name": "end", "category": "done"}], "types": ["bug"],
      "fields": [{"name": "size", "type": "choice", "choices": ["s", "m"]}]}
      """
    return WorkflowDefinition.readyMadeNames.compactMap { WorkflowDefinition(readyMade: $0)?.file } + [own.bytes]
  } check: { bytes in
    let workflow = Workflow(file: bytes)
    guard workflow.problems.isEmpty else { return }
    let written = WorkflowReader(file: workflow.definition.file)
    try promise(
      "a workflow survives being written",
      written.problems.isEmpty && written.definition.file == workflow.definition.file)
    let other = WorkflowDefinition(readyMade: "scrum")?.file ?? []
    let merged = WorkflowMerge.merged(base: nil, ours: bytes, theirs: other)
    try promise("a merge is a workflow", merged.map { Workflow(file: $0).problems.isEmpty } ?? true)
    try promise("a merge has no first side", merged == WorkflowMerge.merged(base: nil, ours: other, theirs: bytes))
  }

  static let exchanges = FuzzedParser(name: "exchanges") {
    let (id, date) = ("3fa85f64-5717-4562-b3fc-2c963f66afa6", "2026-02-07T09:00:00.000Z")
    let task = #"{"id": "\#(id)", "projectId": "\#(id)", "name": "a", "creationDate": "\#(date)"}"#
    let view =
      #"{"name": "v", "query": "label:a", "creationDate": "\#(date)", "id": "\#(id)", "renamesLabel": ["a", "b"]}"#
    return [
      #"{"author": "A <a@b> 1 +0100", "tasks": [{"old": null, "new": \#(task)}], "views": [\#(view)], "attachments": ["YQ=="]}"#,
      #"{"holder": "a", "since": "\#(date)", "from": "idea", "leaseSeconds": 60, "expires": "\#(date)", "attempts": 1}"#,
      view, String(repeating: "a", count: 40) + " 12 text/plain a.txt",
      Verification(command: "make test", status: 0, actor: "a", date: Timestamp(seconds: 9), code: "abc").line,
    ].map(\.bytes)
  } check: { bytes in
    let path = StorePath.outbox + "/1-a.json"
    if let written = try (try? OutboxEntry(StoreFile(path: path, bytes: bytes)))?.file() {
      try promise(
        "an entry survives being written", try OutboxEntry(StoreFile(path: path, bytes: written)).file() == written)
    }
    let task = RecordID(high: 1, low: 1)
    if let claim = (try? JSON(parsing: bytes)).flatMap({ ClaimRecord(of: task, json: $0) }) {
      try promise("a claim survives being written", ClaimRecord(of: task, json: claim.json)?.since == claim.since)
    }
    if let view = try? ViewEntry(file: bytes, at: path) {
      let renamings = view.renaming.isEmpty ? [] : [view]
      let query = view.query(in: ProjectDirectory([], milestones: [], sprints: []), after: renamings)
      try promise("a view keeps its query", (query == nil) == (view.query == nil))
    }
    if let attachment = Attachment(line: String(bytes: bytes)) {
      try promise(
        "an attachment stays in its folder", StorePath.isAttachment(attachment.path) && !attachment.path.contains(".."))
    }
    if let run = Verification(line: String(bytes: bytes)) {
      try promise("a verification survives being written", Verification(line: run.line) == run)
    }
  }
}
