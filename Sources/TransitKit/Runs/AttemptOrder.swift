import TransitCore

/// All that the process which attends one attempt is told. It travels as one line of JSON.
package struct AttemptOrder: Sendable {
  package let task: RecordID
  package let handle: String
  /// The holder of the claim. No other attempt has this name.
  package let actor: String
  /// The working tree that the run was started in.
  let checkout: String
  package let worktree: String
  package let log: String
  let command: [String]
  /// What the command gets on its standard input.
  let input: JSON
  let timeout: Duration
  let lease: Duration
  /// When the claim was asked for, on the clock that never goes back.
  let start: Duration

  var json: JSON {
    func time(_ duration: Duration) -> JSON { JSON(Int(duration / .milliseconds(1))) }
    return [
      "task": JSON(task), "handle": .string(handle), "actor": .string(actor), "checkout": .string(checkout),
      "worktree": .string(worktree), "log": .string(log), "command": JSON(command), "input": input,
      "timeout": time(timeout), "lease": time(lease), "start": time(start),
    ]
  }
}

extension AttemptOrder {
  init(_ json: JSON) throws {
    func text(_ key: String) throws -> String {
      guard let text = json[key].string else { throw TransitError.invalid("Only a run starts this command.") }
      return text
    }
    func time(_ key: String) -> Duration { .milliseconds(json[key].integer ?? 0) }
    guard let task = RecordID(try text("task")), let command = json["command"].array?.compactMap(\.string),
      !command.isEmpty
    else { throw TransitError.invalid("Only a run starts this command.") }
    try self.init(
      task: task, handle: text("handle"), actor: text("actor"), checkout: text("checkout"), worktree: text("worktree"),
      log: text("log"), command: command, input: json["input"], timeout: time("timeout"), lease: time("lease"),
      start: time("start"))
  }
}
