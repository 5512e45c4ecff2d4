/// Someone's hold on a task. The remote that gives out numbers decides who has it, or the clone if there is none.
public struct Claim: Sendable, Hashable, Identifiable {
  /// How far the work has got. Later releases may add states, so a `switch` needs a default.
  public struct State: Sendable, Hashable, RawRepresentable {
    /// Its name, such as `working`.
    public let rawValue: String

    /// Creates a state from its name.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The holder is at work.
    public static let working = State(rawValue: "working")
    /// The lease has run out, and the task is offered again.
    public static let lapsed = State(rawValue: "lapsed")
    /// The holder has finished its part. The claim never lapses, and goes when the task's ending is merged.
    public static let handedOver = State(rawValue: "handed-over")
    /// The task is done or abandoned, and the default branch does not show that yet.
    public static let ended = State(rawValue: "ended")
  }

  /// The id of the task.
  public let id: RecordID
  /// The task; nil if it is not on this branch.
  public package(set) var task: TaskSummary?
  /// The task's number, which the counter knows even then.
  public package(set) var number: Int?
  /// The actor who has it.
  public let holder: String
  /// The branch of the work. Another clone knows it only if the remote has that branch.
  public package(set) var branch: String?
  /// The repository of that branch, where it is not the store's own.
  public package(set) var repository: String?
  /// Whether the work was handed over on a branch that is gone, and not merged.
  public package(set) var isBranchGone = false
  /// When it was claimed.
  public let since: Timestamp
  /// When it lapses; nil if it lasts.
  public let expires: Timestamp?
  /// Whether the authority has granted it. One that was made offline has to wait for the next contact.
  public let isConfirmed: Bool
  /// How far the work has got.
  public let state: State
  /// Whether the caller is the holder.
  public package(set) var isOwn = false

  package init(id: RecordID, holder: String, since: Timestamp, expires: Timestamp?, isConfirmed: Bool, state: State) {
    self.id = id
    self.holder = holder
    self.since = since
    self.expires = expires
    self.isConfirmed = isConfirmed
    self.state = state
  }

  package var handle: String { number.map((task?.workflow ?? .current).handle) ?? id.short }
}

/// How to claim a task.
public struct ClaimOptions: Sendable, Hashable {
  /// Who claims; nil for the store's actor. A holder is an actor in one worktree, but one that is named here or in
  /// `StoreOptions.actor` carries its claims to any other.
  public var actor: String?
  /// How long the claim lasts without renewal; zero for ever. Nil follows git config `transit.lease`.
  public var lease: Duration?
  /// Whether to fail even when working offline, where the task would be claimed in this clone alone.
  public var isStrict = false
  /// Whether the next task is the caller's own unfinished one, if there is any.
  public var resumes = false
  /// How long to wait for a next task, if there is none and one can become ready without a person.
  public var wait = Duration.zero
  /// Whether the claim is for a run, which works on it in a worktree and on a branch that it has yet to make.
  package var isForRun = false
  /// Tasks not to take.
  package var passesOver: Set<RecordID> = []

  /// Creates options: `ClaimOptions { $0.lease = .seconds(1800) }`.
  public init(_ configure: (inout ClaimOptions) -> Void = { _ in }) { configure(&self) }

  /// Reads `90s`, `30m`, `2h`, `1d`, or `0` for none.
  package static func lease(parsing text: String) throws(TransitError) -> Duration {
    try time(parsing: text, as: "lease")
  }

  package static func time(parsing text: String, as noun: String) throws(TransitError) -> Duration {
    let word = text.trimmed.lowercased()
    let units: [Character: Int] = ["s": 1, "m": 60, "h": 3600, "d": 86400]
    if word == "0" || word.isEmpty { return .zero }
    guard let unit = word.last.flatMap({ units[$0] }), let count = Int(word.dropLast()), (0...999_999).contains(count)
    else {
      throw .invalid("\(text.quoted) is not a \(noun). Expected a time such as 90s, 30m, 2h or 1d, or 0 for none.")
    }
    return .seconds(count * unit)
  }
}
