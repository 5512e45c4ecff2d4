/// A step that leads out of an error or a warning, as data. A front end can word it, or offer it as a button.
public struct Remedy: Sendable, Hashable, Codable {
  /// What to do. Later releases may add actions, so a `switch` needs a default.
  public struct Action: Sendable, Hashable, RawRepresentable, Codable {
    /// A stable name, such as `sync`.
    public let rawValue: String

    /// Creates an action from its name.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// Run git. The arguments are git's.
    public static let runGit = Action(rawValue: "run-git")
    /// Run git, once the user has replaced the last argument, which is a placeholder such as `BRANCH`.
    public static let completeGit = Action(rawValue: "complete-git")
    /// Run git in a way that can discard work, so only if the user confirms it. The arguments are git's.
    public static let runRiskyGit = Action(rawValue: "run-risky-git")
    /// Create a store.
    public static let createStore = Action(rawValue: "create-store")
    /// Move the store that is beside the code to a shared board.
    public static let share = Action(rawValue: "share")
    /// Name the folder of a store.
    public static let nameStore = Action(rawValue: "name-store")
    /// Change a setting. The arguments are its name, and a word for the kind of value that it takes.
    public static let configure = Action(rawValue: "configure")
    /// Sync.
    public static let sync = Action(rawValue: "sync")
    /// Sync with another branch as the source. The argument is the branch.
    public static let takeFromBranch = Action(rawValue: "take-from-branch")
    /// Sync with a destination, for a pull request.
    public static let propose = Action(rawValue: "propose")
    /// Sync, and put back the commits that the remote's board has lost.
    public static let restoreBoard = Action(rawValue: "restore-board")
    /// Sync, and follow a remote whose board has lost commits.
    public static let acceptLoss = Action(rawValue: "accept-loss")
    /// Move the tasks from the shared board back beside the code.
    public static let unshare = Action(rawValue: "unshare")
    /// Run jj. The arguments are jj's.
    public static let runJujutsu = Action(rawValue: "run-jj")
    /// Change the workflow.
    public static let editWorkflow = Action(rawValue: "edit-workflow")
    /// Say which word takes the place of each that a workflow takes away. The arguments are those words.
    public static let mapWords = Action(rawValue: "map-words")
    /// Add a sprint.
    public static let addSprint = Action(rawValue: "add-sprint")
    /// Have imported tasks keep their numbers.
    public static let keepNumbers = Action(rawValue: "keep-numbers")
    /// Allow the network.
    public static let goOnline = Action(rawValue: "go-online")
    /// Write and stage without a commit.
    public static let skipCommit = Action(rawValue: "skip-commit")
    /// Allow a commit.
    public static let allowCommit = Action(rawValue: "allow-commit")
    /// Commit the task files that have uncommitted edits.
    public static let commitPending = Action(rawValue: "commit-pending")
    /// Settle conflicted files.
    public static let resolve = Action(rawValue: "resolve")
    /// Have the doctor look at the clone.
    public static let diagnose = Action(rawValue: "diagnose")
    /// Have the doctor mend the clone.
    public static let repair = Action(rawValue: "repair")
    /// Undo the last change.
    public static let undo = Action(rawValue: "undo")
    /// List every task.
    public static let listTasks = Action(rawValue: "list-tasks")
    /// Read a task with other branches laid over this one. The argument is the task.
    public static let showOnBranches = Action(rawValue: "show-on-branches")
    /// Edit a record by the fields that the hint names. The argument is the record.
    public static let editTask = Action(rawValue: "edit-task")
    /// Give a task a status. The argument is the task.
    public static let moveTask = Action(rawValue: "move-task")
    /// Abandon a task. The argument is the task.
    public static let abandonTask = Action(rawValue: "abandon-task")
    /// Free a task's claim. The argument is the task.
    public static let releaseTask = Action(rawValue: "release-task")
    /// Make the change in spite of what stands against it.
    public static let force = Action(rawValue: "force")
    /// Name the actor.
    public static let nameActor = Action(rawValue: "name-actor")
    /// Do without the remote.
    public static let goOffline = Action(rawValue: "go-offline")
    /// Add a project.
    public static let addProject = Action(rawValue: "add-project")
    /// Name a project.
    public static let nameProject = Action(rawValue: "name-project")
    /// Bring back an archived project. The argument is its name.
    public static let unarchiveProject = Action(rawValue: "unarchive-project")
    /// Add a milestone. The argument is its name.
    public static let addMilestone = Action(rawValue: "add-milestone")
    /// Upgrade the store's format.
    public static let upgrade = Action(rawValue: "upgrade")
    /// Name the format of an import.
    public static let nameFormat = Action(rawValue: "name-format")
    /// Name the source of an import. The argument is the name.
    public static let nameSource = Action(rawValue: "name-source")
    /// Name the order of day and month in an import.
    public static let nameDateOrder = Action(rawValue: "name-date-order")
    /// Say which field a column of an import is for. The arguments are a header and a field, as an example.
    public static let mapColumn = Action(rawValue: "map-column")
    /// Leave bad records out of an import.
    public static let skipInvalid = Action(rawValue: "skip-invalid")
  }

  /// What to do.
  public let action: Action
  /// What to do it with. Each action says what its arguments are.
  public let arguments: [String]

  package init(_ action: Action, _ arguments: [String]) {
    self.action = action
    self.arguments = arguments
  }
}

extension Remedy {
  /// A step in words.
  package enum Wording {
    /// A command line to run.
    case command(String)
    /// What to do, starting with a verb in lower case.
    case phrase(String)
    /// A phrase that leads up to a command line: "see every task with".
    case guide(String, command: String)
  }

  /// The first argument, safe to print.
  package var subject: String { arguments.first?.printable ?? "" }

  /// The step in words that suit any front end.
  package var plainWording: Wording {
    switch action {
    case .runGit, .completeGit, .runRiskyGit:
      .command((["git"] + arguments.map(\.printable.shellWord)).joined(separator: " "))
    case .createStore: .phrase("create a store")
    case .share: .phrase("share the store")
    case .nameStore: .phrase("open another folder")
    case .configure: .phrase("give the setting transit.\(subject) a value")
    case .sync: .phrase("sync")
    case .takeFromBranch: .phrase("sync from \(subject)")
    case .propose: .phrase("sync to a new branch")
    case .restoreBoard: .phrase("sync, restoring what is lost")
    case .acceptLoss: .phrase("sync, accepting the loss")
    case .unshare: .phrase("unshare the store")
    case .runJujutsu: .command((["jj"] + arguments.map(\.printable.shellWord)).joined(separator: " "))
    case .editWorkflow: .phrase("change the workflow")
    case .mapWords: .phrase("map each to its successor")
    case .addSprint: .phrase("add a sprint")
    case .keepNumbers: .phrase("have them keep their numbers")
    case .goOnline: .phrase("turn working offline off")
    case .skipCommit: .phrase("turn commits off")
    case .allowCommit: .phrase("turn commits on")
    case .commitPending: .phrase("commit the pending edits")
    case .resolve: .phrase("have Transit resolve the files")
    case .diagnose: .phrase("have the doctor look")
    case .repair: .phrase("have the doctor mend the clone")
    case .undo: .phrase("undo the last change")
    case .listTasks: .phrase("list every task to see which there are")
    case .showOnBranches: .phrase("read \(subject) with all branches")
    case .editTask: .phrase("edit \(subject)")
    case .moveTask: .phrase("move \(subject)")
    case .abandonTask: .phrase("abandon \(subject)")
    case .releaseTask: .phrase("release \(subject)")
    case .force: .phrase("force it")
    case .nameActor: .phrase("name the same actor")
    case .goOffline: .phrase("work offline")
    case .addProject: .phrase("add a project")
    case .nameProject: .phrase("name a project")
    case .unarchiveProject: .phrase("bring it back")
    case .addMilestone: .phrase("add the milestone first")
    case .upgrade: .phrase("upgrade the store")
    case .nameFormat: .phrase("name its format")
    case .nameSource: .phrase("give its source the name \(subject)")
    case .nameDateOrder: .phrase("say whether the day comes first")
    case .mapColumn: .phrase("say which field a column such as \"\(subject)\" is for")
    case .skipInvalid: .phrase("have such records skipped")
    default: .phrase(action.rawValue)
    }
  }
}
