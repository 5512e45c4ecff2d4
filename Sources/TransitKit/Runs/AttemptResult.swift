import TransitCore

/// What became of one attempt at a task.
package struct AttemptResult: Sendable {
  package enum Outcome: String, Sendable {
    case handedOver, failed
    /// The command has asked a person.
    case asked
    /// The command has given the task a blocker.
    case blocked
    /// The command gave the task back, or the run was stopped.
    case released
    /// Someone else has taken the task away.
    case lost
    /// Transit could not start the command, or could not save its result.
    case broken
  }

  package let outcome: Outcome
  package var reason: String?
  /// Whether the task now waits for a person.
  package var isWaiting = false
  package var status: String?
  /// The one that the command ended on.
  package var branch: String?

  init(_ outcome: Outcome, because reason: String? = nil) {
    self.outcome = outcome
    self.reason = reason
  }

  init?(_ bytes: [UInt8]) {
    guard let json = try? JSON(parsing: bytes), let outcome = json["outcome"].string.flatMap(Outcome.init) else {
      return nil
    }
    self.init(outcome, because: json["reason"].string)
    isWaiting = json["waiting"] == true
    status = json["status"].string
    branch = json["branch"].string
  }

  package var json: JSON {
    [
      "outcome": .string(outcome.rawValue), "reason": JSON(reason), "waiting": .bool(isWaiting), "status": JSON(status),
      "branch": JSON(branch),
    ]
  }
}
