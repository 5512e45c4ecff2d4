import TransitSystem

/// All that a store takes from the world around it. The defaults are the running process's own.
public struct StoreOptions: Sendable {
  /// The environment that git runs in.
  public var environment: [String: String]
  /// The clock, for dates in tasks and commits.
  public var now: @Sendable () -> Timestamp = { Timestamp(milliseconds: Host.millisecondsSince1970) }
  /// Random bits, for new ids.
  public var random: @Sendable () -> UInt64 = { UInt64.random(in: .min ... .max) }
  /// Receives what a person should know but is no failure, such as a damaged file or a task left without a number.
  public var onNotice: @Sendable (Notice) -> Void = { _ in }
  /// Whether a write makes a commit, or only writes and stages. Nil follows git config `transit.autoCommit`.
  public var commits: Bool?
  /// Whether to stay off the network. New tasks then wait for their numbers until the next sync.
  public var isOffline = false
  /// Who comments and claims. Nil follows `TRANSIT_ACTOR`, and then git's user.
  public var actor: String?
  /// Whether SSH, a credential helper or a signer may ask questions on the terminal.
  public var allowsPrompts = false

  /// The `transit` executable, to register as git's merge driver on each write.
  package var mergeDriver: String?
  /// Called between the steps of a write, so that tests can fail or kill it there.
  package var checkpoint: @Sendable (String) throws -> Void = { _ in }

  /// Creates options: `StoreOptions { $0.isOffline = true }`.
  public init(environment: [String: String]? = nil, _ configure: (inout StoreOptions) -> Void = { _ in }) {
    self.environment = environment ?? Host.variables
    configure(&self)
  }
}

/// Something that a person should know about, though the operation went on.
public struct Notice: Sendable, Equatable, CustomStringConvertible {
  /// The notice in sentences.
  public let description: String
  /// Whether something needs attention, as opposed to a report of progress.
  public let isWarning: Bool
  /// The file that was skipped, if that is what the notice is about.
  public let problem: FileProblem?

  package init(_ description: String, isWarning: Bool = true, problem: FileProblem? = nil) {
    self.description = description
    self.isWarning = isWarning
    self.problem = problem
  }
}
