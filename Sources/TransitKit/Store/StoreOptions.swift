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
  /// Whether to stay off the network. New tasks then wait for their numbers, and claims to be confirmed, until the next sync.
  public var isOffline = false
  /// Who comments and claims. Nil follows `TRANSIT_ACTOR`, and then git's user.
  public var actor: String?
  /// Whether a holder that has lost its claim on a task may change the task all the same.
  public var isForced = false
  /// Whether SSH, a credential helper or a signer may ask questions on the terminal.
  public var allowsPrompts = false
  /// Receives how far a write, an import or a sync has got. It is called on the thread that does the work.
  public var onProgress: @Sendable (StoreProgress) -> Void = { _ in }
  /// The path of a `transit` executable, which each write then registers as git's merge driver for the clone.
  public var mergeDriver: String?

  /// The path of a `transit` executable. With it, calls on a shared board start a short-lived process that publishes
  /// writes and refreshes the board. Without it they start nothing, and only a sync does either.
  public var backgroundProgram: String?
  /// Whether a write to a shared board is published before it returns. If that fails the call throws, and the change
  /// stays in the clone.
  public var waitsToPublish = false
  /// Whether calls take in the changes that were made in a sandbox.
  package var takesOutboxes = true
  /// For an MCP server, which then shares no claim with another that is running.
  package var serverClaims: ServerClaims?
  package private(set) var guest: Guest?
  let recentWarnings = RecentWarnings()
  var listingMemory: ListingMemory?
  /// Called between the steps of a write, so that tests can fail or kill it there.
  package var checkpoint: @Sendable (String) throws -> Void = { _ in }

  /// Creates options: `StoreOptions { $0.isOffline = true }`.
  public init(environment: [String: String]? = nil, _ configure: (inout StoreOptions) -> Void = { _ in }) {
    self.environment = environment ?? Host.variables
    configure(&self)
  }
}

extension StoreOptions {
  /// For a program that goes on running: its reads of a large store watch the files in place of checking each.
  package mutating func watchFiles() { listingMemory = ListingMemory() }

  /// Makes every change a guest's own: its actor, and the author of its commit.
  package mutating func act(for guest: Guest) {
    self.guest = guest
    actor = guest.name
    isForced = false
    environment["GIT_AUTHOR_NAME"] = guest.name
    environment["GIT_AUTHOR_EMAIL"] = guest.email
  }

  /// The task that a run has started this process for.
  package var taskOfRun: String? { environment["TRANSIT_TASK"]?.nonEmpty?.printable.shortened(to: 40) }

  var monitor: Monitor { Monitor(onNotice: onNotice, onProgress: onProgress, onCheckpoint: checkpoint) }
  var finder: StoreLocator { StoreLocator(in: surroundings, monitor: monitor) }

  var surroundings: Surroundings {
    Surroundings(variables: environment, isOffline: isOffline, mayPrompt: allowsPrompts, now: now, random: random)
  }
}
