import TransitCore

extension Remedy {
  /// The step as the `transit` command takes it.
  fileprivate var commandLineWording: Wording {
    switch action {
    case .createStore: .command("transit init")
    case .share: .command("transit share")
    case .nameStore: .phrase("name one with -C DIR")
    case .configure: .guide("set it with", command: "transit config " + arguments.joined(separator: " "))
    case .sync: .command("transit sync")
    case .takeFromBranch: .command("transit sync --from \(subject.shellWord)")
    case .propose: .command("transit sync --to BRANCH")
    case .restoreBoard: .command("transit sync --restore")
    case .acceptLoss: .command("transit sync --accept")
    case .unshare: .command("transit unshare")
    case .editWorkflow: .command("transit workflow edit")
    case .mapWords: .phrase("add " + arguments.map { "--map \($0.printable.shellWord)=NEW" }.joined(separator: " "))
    case .addSprint: .command("transit sprint add NAME --start DATE --end DATE")
    case .keepNumbers: .phrase("add --keep-numbers")
    case .goOnline: .phrase("run it without --offline")
    case .skipCommit: .phrase("add --no-commit")
    case .allowCommit: .phrase("run it without --no-commit")
    case .commitPending: .command("transit commit")
    case .resolve: .command("transit resolve")
    case .diagnose: .command("transit doctor")
    case .repair: .command("transit doctor --fix")
    case .undo: .command("transit undo")
    case .listTasks: .guide("see every task with", command: "transit list --all")
    case .showOnBranches: .command("transit show \(subject) --branches")
    case .editTask: .command("transit edit")
    case .moveTask: .command("transit move \(subject) STATUS")
    case .abandonTask: .command("transit abandon \(subject)")
    case .releaseTask: .command("transit release \(subject)")
    case .force: .phrase("add --force")
    case .nameActor: .phrase("pass --as NAME")
    case .goOffline: .phrase("add --offline")
    case .addProject: .guide("create one with", command: "transit project add NAME -d \"What it is about\"")
    case .nameProject: .phrase("say which project with -p NAME")
    case .unarchiveProject: .guide("bring it back with", command: "transit project unarchive \(subject.shellWord)")
    case .addMilestone: .guide("create it with", command: "transit milestone add \(subject.shellWord)")
    case .upgrade: .command("transit upgrade")
    case .nameFormat: .phrase("name its format with --from")
    case .nameSource: .phrase("add --source \(subject)")
    case .nameDateOrder: .phrase("say which with --date-order dmy or --date-order mdy")
    case .mapColumn:
      .phrase(
        "name the column with an option like --map-column \(arguments.joined(separator: "=").printable.alwaysQuoted)")
    case .skipInvalid: .phrase("leave such records out with --skip-invalid")
    default: plainWording
    }
  }
}

extension Message {
  /// The message for someone who has the `transit` command, as the user of every front end does.
  package var commandLineText: String { text(wording: \.commandLineWording) }
}

extension Error {
  /// The cause and the way out, for someone who has the `transit` command.
  package var commandLineHint: String { TransitError(wrapping: self).message.commandLineText }
}

extension TransitError {
  /// The error as commands, intents and MCP tools print it.
  package var json: JSON { ["error": .string(code.rawValue), "hint": .string(commandLineHint)] }
}

extension String {
  /// One word of a shell command, in quotes even if it needs none, since the user will put other text in its place.
  fileprivate var alwaysQuoted: String { shellWord == self ? "'\(self)'" : shellWord }
}
