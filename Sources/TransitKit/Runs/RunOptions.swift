/// How a run works through the ready tasks.
package struct RunOptions: Sendable {
  /// The program and its arguments.
  package var command: [String]
  package var jobs = 1
  /// How long the command may take over one task; zero for no limit.
  package var timeout = Duration.zero
  /// Nil follows git config `transit.lease`, or without that is five minutes.
  package var lease: Duration?
  /// How long to wait for work that someone other than a run has to make ready.
  package var wait = Duration.zero
  /// The most attempts to start.
  package var limit: Int?
  /// Where the worktrees go; nil for beside the checkout.
  package var folder: String?

  package init(command: [String]) { self.command = command }
}
