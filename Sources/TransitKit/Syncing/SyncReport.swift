/// What a sync did.
public struct SyncReport: Sendable, Equatable {
  /// A number that a task was given.
  public struct Numbering: Sendable, Equatable {
    /// The task, with its new number.
    public let task: TaskSummary
    /// The number that it gave up because another task had the better claim; nil if it had none.
    public let formerNumber: Int?
  }

  /// The remote; nil if the repository has none.
  public internal(set) var remote: String?
  /// The remote branch that outgoing commits go to.
  public internal(set) var branch: String?
  /// How many files had uncommitted edits, which were committed first.
  public internal(set) var committedFiles = 0
  /// How many of the store's files changed by what came in.
  public internal(set) var receivedFiles = 0
  /// How many commits came in from the remote.
  public internal(set) var receivedCommits = 0
  /// Whether what came in changed files outside the store.
  public internal(set) var receivedCode = false
  /// How many commits were pushed.
  public internal(set) var pushedCommits = 0
  /// The tasks that were numbered, lowest number first.
  public internal(set) var numbered: [Numbering] = []
  /// The values that lost a merge. Each is kept in its record's `superseded`.
  public internal(set) var overrides: [MergeOverride] = []
  /// What only someone else can finish, such as numbering a fork's tasks, each in sentences.
  public internal(set) var leftUndone: [String] = []

  /// What became of ``SyncOptions/destination``.
  package enum Proposal: Sendable, Equatable {
    case open
    /// Nothing was published, because the branch that it is for has every task change.
    case empty(base: String)
  }

  package internal(set) var proposal: Proposal?
  /// The branch of ``SyncOptions/source``, and how many of the received files were taken from it.
  var source: String?
  var takenFiles = 0
  var hasUnpushedCode = false

  package var json: JSON {
    let numbered = numbered.map { numbering -> JSON in
      [
        "taskId": JSON(numbering.task.id), "displayId": JSON(numbering.task.number),
        "formerDisplayId": JSON(numbering.formerNumber),
      ]
    }
    let overrides = overrides.map { override -> JSON in
      [
        "id": JSON(override.recordID), "field": .string(override.field), "kept": JSON(override.kept),
        "lost": JSON(override.lost),
      ]
    }
    return [
      "remote": JSON(remote), "branch": JSON(branch), "committedFiles": JSON(committedFiles),
      "receivedFiles": JSON(receivedFiles),
      "pushedCommits": JSON(pushedCommits), "numbered": .array(numbered), "overrides": .array(overrides),
      "receivedCommits": JSON(receivedCommits), "receivedCode": .bool(receivedCode), "leftUndone": JSON(leftUndone),
    ]
  }

  /// The report in a sentence or two.
  package var summary: String {
    let steps = steps.joined(separator: ", ")
    guard let remote else {
      return "There is no remote to sync with\(steps.isEmpty ? "" : "; " + steps). Tasks stay in this clone."
    }
    let place = "\(remote)/\(branch ?? "")".printable
    if case .empty(let base) = proposal {
      let nothing = "Nothing was published on \(place): \(base.printable) has every task change."
      return steps.isEmpty ? nothing : "Synced with \(base.printable): \(steps). \(nothing)"
    }
    if takenFiles > 0, pushedCommits == 0, !leftUndone.isEmpty, let progress {
      return "\(progress) Nothing was pushed."
    }
    let code = hasUnpushedCode ? " Your unpushed code is yours to push." : ""
    guard steps.isEmpty else { return "Synced with \(place): \(steps).\(code)" }
    if proposal == .open { return "\(place) already has these task commits." }
    return hasUnpushedCode ? "The tasks are in sync with \(place).\(code)" : "Already in sync with \(place)."
  }

  /// What has been done, for a sync that stops short; nil if nothing has.
  var progress: String? {
    let steps = steps.joined(separator: ", ")
    return steps.isEmpty ? nil : steps.prefix(1).uppercased() + steps.dropFirst() + "."
  }

  private var steps: [String] {
    var steps: [String] = []
    if committedFiles > 0 { steps.append("committed \(committedFiles.counted("edited file"))") }
    if let source, takenFiles > 0 {
      steps.append("took and committed \(takenFiles.counted("change")) from \(source.printable)")
    }
    let changes = receivedFiles - takenFiles
    let received = (changes > 0 ? [changes.counted("change")] : []) + (receivedCode ? ["new code"] : [])
    if !received.isEmpty {
      steps.append("received " + received.joined(separator: " and "))
    } else if receivedCommits > 0 {
      steps.append("received \(receivedCommits.counted("commit"))")
    }
    if !numbered.isEmpty { steps.append("numbered \(numbered.count.counted("task"))") }
    if pushedCommits > 0 { steps.append("pushed \(pushedCommits.counted("commit"))") }
    return steps
  }
}

/// Where a sync takes changes from and sends them, beyond the remote branch of the same name.
public struct SyncOptions: Sendable, Equatable {
  /// A remote branch to publish outgoing task commits on, for a pull request to a protected branch.
  public var destination: String?
  /// Another branch whose task changes, and none of whose code, are merged first as an ordinary commit.
  public var source: String?
  /// Whether the user did not ask for this sync. It then commits no pending edits and brings in no code.
  package var isAutomatic = false
  /// Whether to number and push, or only to bring changes in.
  package var publishes = true

  /// Creates options: `SyncOptions { $0.destination = "tasks/triage" }`.
  public init(_ configure: (inout SyncOptions) -> Void = { _ in }) { configure(&self) }
}
