import TransitCore

/// How a sync or a publication is to go.
package struct BridgeOptions {
  package var isDryRun = false
  package var isPullOnly = false
  /// Whether to read every issue again, and to retry what the forge declined.
  package var isFull = false
  /// Whether a publication also sends the comments from before it.
  package var withComments = false
  /// Is shown writes that need a person's consent, and why. It throws to refuse.
  package var confirm: (_ plan: [BridgeReport.Change], _ reason: String) throws -> Void
  package var onProgress: (String) -> Void = { _ in }

  package init(confirm: @escaping ([BridgeReport.Change], String) throws -> Void) { self.confirm = confirm }
}

/// What a sync or a publication did, or would do.
package struct BridgeReport {
  /// A task with its issue, and what happened to one of them.
  package struct Change {
    package internal(set) var task: TaskSummary
    package let repository: String
    /// Nil for an issue that is yet to be created.
    package let number: Int?
    package let url: String?
    /// `created`, `linked`, `closed`, `reopened`, `comments`, or the name of a field.
    package internal(set) var parts: [String]

    init(_ task: TaskRecord, issue: ForgeIssue?, in repository: String, parts: [String]) {
      self.task = task.summary
      self.repository = repository
      self.parts = parts
      number = issue?.number
      url = issue?.url
    }

    package var issueName: String { number.map { "\(repository)#\($0)" } ?? repository }
  }

  /// The tasks that the forge changed.
  package internal(set) var pulled: [Change] = []
  /// The issues that were written to.
  package internal(set) var pushed: [Change] = []
  /// The named tasks of a publication that had an issue with nothing to send.
  package internal(set) var unchanged: [Change] = []
  /// A sentence for each label and milestone that has followed the forge's to a new name.
  package internal(set) var renames: [String] = []
  /// A sentence for each value that lost, and is superseded.
  package internal(set) var conflicts: [String] = []
  /// A sentence for each thing that could not be exchanged.
  package internal(set) var problems: [String] = []

  mutating func add(_ other: BridgeReport) {
    Self.join(other.pulled, into: &pulled)
    Self.join(other.pushed, into: &pushed)
    unchanged += other.unchanged
    renames += other.renames
    conflicts += other.conflicts
    let known = Set(problems)
    problems += other.problems.filter { !known.contains($0) }
  }

  /// A task that changes in several steps counts once.
  private static func join(_ more: [Change], into changes: inout [Change]) {
    let positions = Dictionary(changes.enumerated().map { ($1.task.id, $0) }) { first, _ in first }
    for change in more {
      guard let position = positions[change.task.id] else {
        changes.append(change)
        continue
      }
      let known = changes[position].parts
      changes[position].parts += change.parts.filter { !known.contains($0) }
    }
  }
}
