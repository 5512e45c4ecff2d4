import TransitAPI
import TransitKit
import TransitTerminal

private let shared = Option("shared", "Keep the tasks on their own branch, as one board for every branch and clone")
private let workflow = Option(
  "workflow", value: "NAME", kind: .words(WorkflowDefinition.readyMadeNames),
  "Start with a ready-made workflow, simple or scrum, or that of a file")

extension Command {
  static let initialize = Command(
    name: "init", summary: "Start tracking tasks in this repository",
    details:
      "By default the tasks are files in .transit that follow each branch, and are reviewed with the code. With --shared they are "
      + "on the branch transit-tasks, which suits a team with a protected main, and agents in worktrees.\n\n"
      + "It creates a git repository if there is none, joins a shared board that the remote has, and is harmless to repeat.",
    options: [shared, workflow], writes: true, example: "init"
  ) { call in
    let wanted = try call[workflow].map(call.workflow(named:))
    let creation = try TaskStore.initialize(
      at: call.namedFolder ?? ".", mode: call.has(shared) ? .shared : .branch, options: call.options)
    let store = creation.store
    if let wanted, case let present = try store.workflow(), present.text != wanted.text {
      guard present.file == nil else {
        throw TransitError(
          .preconditionFailed, "The store has a workflow already. To replace it, run: transit workflow set")
      }
      _ = try SetWorkflow(wanted).run(on: store)
    }
    let hasBugs = try store.workflowAsItIs().types.contains(.bug)
    let steps = ["add \"Fix login redirect\"" + (hasBugs ? " -t bug" : ""), "board", "help"]
    try call.console.print(
      json: [
        "path": .string(store.root + "/.transit"), "created": .bool(creation.madeStore),
        "mode": .string(store.mode.rawValue),
      ],
      text: creation.lines + ["", Line("Next", .bold)] + steps.map { Line("  transit " + $0) })
  }
}

extension TaskStore.Creation {
  private static let numbers: Line =
    "  It pushes the branch transit-ids, which holds task numbers and no text, when you add a task."
  private static let heading = Line("What Transit does in this repository", .bold)

  fileprivate var lines: [Line] {
    guard store.mode == .branch else { return (madeRepository ? ["Created a git repository."] : []) + sharedLines }
    let repository = madeRepository ? [Line("Created a git repository in \(store.root).")] : []
    guard madeStore else { return repository + [Line("\(store.root)/.transit is already set up.")] }
    guard (try? store.isKeptByJujutsu) != true else {
      return [
        Line("Created \(store.root)/.transit."), "", Self.heading,
        "  It writes each task change into jj's working change, for you to commit and push.", Self.numbers,
      ]
    }
    return repository + [
      Line("Created \(store.root)/.transit."), "", Self.heading,
      "  It commits each task change on the current branch, with only the files in .transit.", Self.numbers,
      "  It pushes your branch only on \"transit sync\", and only if no code would go with it.", "",
      "Tasks follow the branch, and are reviewed with the code. For one board on every branch and clone, run: transit share",
    ]
  }

  private var sharedLines: [Line] {
    guard madeStore else { return ["Joined the shared board on the branch transit-tasks. There is nothing to set up."] }
    return [
      "Started a shared board on the branch transit-tasks.", "", Self.heading,
      "  It shows one board on every branch, worktree and clone, and makes no commit on your branches.",
      "  It pushes each task change to transit-tasks in the background, and fetches once a minute while you use it.",
      Self.numbers, "",
      "Task changes are not reviewed. To keep them beside the code instead, run: transit unshare",
    ]
  }
}
