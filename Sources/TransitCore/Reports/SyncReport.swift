/// What a sync did.
public struct SyncReport: Sendable, Hashable {
  /// A number that a task was given.
  public struct Numbering: Sendable, Hashable {
    /// The task, with its new number.
    public let task: TaskSummary
    /// The number that it gave up because another task had the better right to it; nil if it had none.
    public let formerNumber: Int?

    package init(task: TaskSummary, formerNumber: Int?) {
      self.task = task
      self.formerNumber = formerNumber
    }
  }

  /// The remote; nil if the repository has none.
  public package(set) var remote: String?
  /// The remote branch that outgoing commits go to.
  public package(set) var branch: String?
  /// How many files had uncommitted edits, which were committed first.
  public package(set) var committedFiles = 0
  /// How many of the store's files changed by what came in.
  public package(set) var receivedFiles = 0
  /// How many commits came in from the remote.
  public package(set) var receivedCommits = 0
  /// Whether what came in changed files outside the store.
  public package(set) var receivedCode = false
  /// How many commits were pushed.
  public package(set) var pushedCommits = 0
  /// The tasks that were numbered, lowest number first.
  public package(set) var numbered: [Numbering] = []
  /// The values that lost a merge. Each is kept in its record's `superseded`.
  public package(set) var overrides: [MergeOverride] = []
  /// What only someone else can finish, such as numbering a fork's tasks.
  public package(set) var leftUndone: [Notice] = []

  /// The branch of the code on which a shared board's changes were committed, because the remote refused them.
  public package(set) var committedOn: String?

  /// What became of ``SyncOptions/destination``.
  package enum Proposal: Sendable, Hashable {
    case open
    /// Nothing was published, because the branch that it is for has every task change.
    case empty(base: String)
  }

  package var proposal: Proposal?
  /// The branch of ``SyncOptions/source``, and how many of the received files were taken from it.
  package var source: String?
  package var takenFiles = 0
  package var hasUnpushedCode = false

  package init() {}

  /// The report in a sentence or two.
  public var summary: String {
    let steps = steps.joined(separator: ", ")
    guard let remote else {
      return "There is no remote to sync with\(steps.isEmpty ? "" : "; " + steps). Tasks stay in this clone."
    }
    if branch == nil, !leftUndone.isEmpty {
      return [progress, "Nothing was pushed."].compactMap { $0 }.joined(separator: " ")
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
  package var progress: String? {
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
