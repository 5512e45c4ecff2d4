/// Why an operation failed: a stable code for programs, and a hint for people.
public struct TransitError: Error, Sendable, CustomStringConvertible {
  /// The kind of a failure. Later releases may add codes, so a `switch` needs a default.
  public struct Code: Sendable, Hashable, RawRepresentable, Codable {
    /// The code as it appears in JSON, such as `TASK_NOT_FOUND`.
    public let rawValue: String

    /// Creates a code from its JSON spelling.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// No task has that number or id.
    public static let taskNotFound = Code(rawValue: "TASK_NOT_FOUND")
    /// No project has that name or id.
    public static let projectNotFound = Code(rawValue: "PROJECT_NOT_FOUND")
    /// Several projects fit.
    public static let ambiguousProject = Code(rawValue: "AMBIGUOUS_PROJECT")
    /// Several tasks fit.
    public static let ambiguousTask = Code(rawValue: "AMBIGUOUS_TASK")
    /// No milestone has that name or id.
    public static let milestoneNotFound = Code(rawValue: "MILESTONE_NOT_FOUND")
    /// Several milestones fit.
    public static let ambiguousMilestone = Code(rawValue: "AMBIGUOUS_MILESTONE")
    /// The text is not a status.
    public static let invalidStatus = Code(rawValue: "INVALID_STATUS")
    /// The text is not a task type.
    public static let invalidType = Code(rawValue: "INVALID_TYPE")
    /// Any other value is missing, malformed or past a limit.
    public static let invalidInput = Code(rawValue: "INVALID_INPUT")
    /// The task is not in the state that the change requires.
    public static let preconditionFailed = Code(rawValue: "PRECONDITION_FAILED")
    /// Someone else has the task.
    public static let taskClaimed = Code(rawValue: "TASK_CLAIMED")
    /// The caller held the task, and no longer does.
    public static let claimLost = Code(rawValue: "CLAIM_LOST")
    /// A task lacks something that the workflow requires of its new status.
    public static let gateFailed = Code(rawValue: "GATE_FAILED")
    /// No sprint has that name, or none is under way.
    public static let sprintNotFound = Code(rawValue: "SPRINT_NOT_FOUND")
    /// The task has no comment with that id.
    public static let commentNotFound = Code(rawValue: "COMMENT_NOT_FOUND")
    /// The task has no attachment with that name.
    public static let attachmentNotFound = Code(rawValue: "ATTACHMENT_NOT_FOUND")
    /// Someone who uses a team's board asked for what only a clone's owner, or another person, may do.
    public static let forbidden = Code(rawValue: "FORBIDDEN")
    /// There is no `.transit` folder to work on.
    public static let notAStore = Code(rawValue: "NOT_A_STORE")
    /// A stored file cannot be read.
    public static let damagedFile = Code(rawValue: "DAMAGED_FILE")
    /// The store was written by a later release.
    public static let unsupportedFormat = Code(rawValue: "UNSUPPORTED_FORMAT")
    /// Git is in the middle of something, or another process holds a lock.
    public static let repositoryBusy = Code(rawValue: "REPOSITORY_BUSY")
    /// The remote could not be reached, or refused.
    public static let syncFailed = Code(rawValue: "SYNC_FAILED")
    /// The next step involves code, so it is the user's to take with git.
    public static let needsGit = Code(rawValue: "NEEDS_GIT")
    /// Git or the file system failed.
    public static let gitFailed = Code(rawValue: "GIT_FAILED")
  }

  /// The kind of failure.
  public let code: Code
  package let message: Message

  /// Creates an error. Throw one from a transaction to cancel it.
  public init(_ code: Code, _ hint: String) { self.init(code, advising: Message(hint)) }

  package init(_ code: Code, advising message: Message) {
    self.code = code
    self.message = message
  }

  /// The cause and the way out, in sentences that name no front end's commands.
  public var hint: String { message.plainText }

  /// The steps that the hint names, in its order.
  public var remedies: [Remedy] { message.remedies }

  /// The hint with some steps in your own words, each starting with a verb in lower case. Nil keeps the usual words.
  public func hint(wording: (Remedy) -> String?) -> String {
    message.rephrased(by: wording)
  }

  /// The code and the hint.
  public var description: String { "\(code.rawValue): \(hint)" }

  /// Any error as a `TransitError`. What is not one already comes from git or the file system.
  package init(wrapping error: any Error) { self = error as? TransitError ?? TransitError(.gitFailed, "\(error)") }

  package static func invalid(_ message: Message) -> TransitError { TransitError(.invalidInput, advising: message) }
}

extension TransitError: Hashable {
  /// Errors are equal if their codes and hints are.
  public static func == (a: TransitError, b: TransitError) -> Bool { a.code == b.code && a.hint == b.hint }

  /// Hashes the code and the hint.
  public func hash(into hasher: inout Hasher) {
    hasher.combine(code)
    hasher.combine(hint)
  }
}

extension TransitError: Codable {
  private enum CodingKeys: String, CodingKey { case error, hint }

  /// Decodes the `error` and `hint` that the command line prints. The result has no remedies.
  public init(from decoder: any Decoder) throws {
    let container = try decoder.container(keyedBy: CodingKeys.self)
    self.init(try container.decode(Code.self, forKey: .error), try container.decode(String.self, forKey: .hint))
  }

  /// Encodes the code as `error`, and the hint.
  public func encode(to encoder: any Encoder) throws {
    var container = encoder.container(keyedBy: CodingKeys.self)
    try container.encode(code, forKey: .error)
    try container.encode(hint, forKey: .hint)
  }
}
