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
  /// How many commits were pushed.
  public internal(set) var pushedCommits = 0
  /// The tasks that were numbered, lowest number first.
  public internal(set) var numbered: [Numbering] = []
  /// The values that lost a merge. Each but a status is kept in its record's `superseded`.
  public internal(set) var overrides: [MergeOverride] = []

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
    ]
  }

  /// The report in one sentence.
  package var summary: String {
    let parts = [
      (committedFiles, "committed \(committedFiles.counted("edited file"))"),
      (receivedFiles, "received \(receivedFiles.counted("change"))"),
      (numbered.count, "numbered \(numbered.count.counted("task"))"),
      (pushedCommits, "pushed \(pushedCommits.counted("commit"))"),
    ].filter { $0.0 > 0 }.map(\.1).joined(separator: ", ")
    guard let remote else {
      return "There is no remote to sync with\(parts.isEmpty ? "" : "; " + parts). Tasks stay in this clone."
    }
    let place = "\(remote)/\(branch ?? "")".printable
    return parts.isEmpty ? "Already in sync with \(place)." : "Synced with \(place): \(parts)."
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
