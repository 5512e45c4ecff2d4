import TransitKit

/// When a simulation's store gets the foreign workflow.
enum ChangeOfWorkflow: CaseIterable, Sendable {
  case never, atStart, midway

  func isDue(atStep step: Int, of length: Int) -> Bool { self == .midway && step == length / 2 }
}

/// A team's workflow, with a shared column, a limit, a gate and fields.
let teamWorkflow = """
  {"prefix": "WEB", "onMerge": "qa", "types": ["bug", "story"],
   "statuses": [
    {"name": "backlog", "category": "backlog"},
    {"name": "todo", "category": "ready"},
    {"name": "doing", "category": "working", "limit": 2},
    {"name": "review", "category": "review", "column": "Checking"},
    {"name": "qa", "category": "review", "column": "Checking"},
    {"name": "shipped", "category": "done", "requires": ["checklist", "subtasks", "severity"]},
    {"name": "wontfix", "category": "abandoned"}],
   "fields": [{"name": "severity", "type": "choice", "choices": ["minor", "major"]}, {"name": "cost", "type": "number"},
    {"name": "seen", "type": "date"}]}
  """

extension Sandbox {
  /// A published store with ``teamWorkflow``, and some tasks that are ready.
  func team(_ kind: KindOfStore = .branch, tasks: [String] = []) throws -> Clone {
    let clone = try started(kind)
    try clone.sh("transit workflow set -", input: teamWorkflow)
    for name in tasks { try clone.sh("transit add \(name.shellWord) -s todo") }
    try clone.sh("transit sync")
    return clone
  }
}

extension Clone {
  func adoptForeignWorkflow() throws {
    let map = ForeignWords.words.sorted { $0.key < $1.key }.map { "--map \($0)=\($1)" }.joined(separator: " ")
    try sh("transit workflow set - " + map, input: ForeignWords.workflow.compactText)
  }

  /// What this clone calls a status or a type of the default workflow.
  func word(for usual: String) throws -> String {
    let files = [".transit/workflow.json", ".git/transit/shared/files/.transit/workflow.json"]
    return try files.allSatisfy { try read($0).isEmpty } ? usual : ForeignWords.words[usual] ?? usual
  }

  /// Sets the workflow to what it is, with some text replaced.
  @discardableResult
  func changeWorkflow(_ old: String, to new: String, _ options: String = "") throws -> JSON {
    let text = try json("workflow").compactText
    guard text.contains(old) else { throw Failure(description: "The workflow has no \(old): \(text)") }
    return try json("workflow set - " + options, input: text.replacing(old, with: new))
  }
}
