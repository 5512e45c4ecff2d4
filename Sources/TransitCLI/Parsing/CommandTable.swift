import TransitAPI
import TransitKit

/// Every command, in the groups that the help shows.
enum CommandTable {
  static let groups: [(title: String, commands: [Command])] = [
    (
      "Start",
      [
        .initialize, .projectAdd, .projectList, .projectShow, .projectEdit, .projectArchive, .projectUnarchive,
        .workflowShow, .workflowSet, .workflowEdit, .serve, .invite,
      ]
    ),
    (
      "Tasks",
      [
        .add, .list, .show, .edit, .start, .move, .done, .abandon, .restore, .comment, .tick, .untick, .attach, .merge,
        .redact, .board,
      ]
    ),
    ("Keeping track", [.search, .inbox, .digest, .watch, .viewSave, .viewList, .viewRemove, .labelList, .labelRename]),
    (
      "Planning",
      [
        .link, .unlink, .rank, .graph, .milestoneAdd, .milestoneList, .milestoneShow, .milestoneEdit,
        .milestoneDone, .milestoneAbandon, .sprintAdd, .sprintList, .sprintShow, .sprintEdit, .sprintClose,
      ]
    ),
    ("Sharing", [.sync, .status, .commit, .resolve, .share, .unshare, .path]),
    (
      "Other trackers",
      [
        .import, .export, .bridgeAdd, .bridgeSync, .bridgePublish, .bridgeLink, .bridgeUnlink, .bridgeList,
        .bridgeRemove,
      ]
    ),
    ("History and code", [.log, .diff, .undo, .report, .changelog, .check, .why, .todos]),
    ("Doing the work", [.next, .claim, .renew, .claims, .release, .ask, .answer, .verify]),
    ("Programs and agents", [.setup, .runTasks, .prime, .intent, .mcp, .agentGuide]),
    (
      "Set-up", [.config, .doctor, .upgrade, .completions, .help, .version]
    ),
  ]

  /// The commands that a day needs, each with its shortest use and what that does.
  static let daily: [(command: Command, operands: String, purpose: String)] = [
    (.add, "NAME", "Add a task"), (.list, "[QUERY]", "List the active tasks"), (.show, "TASK", "Show a task"),
    (.start, "TASK", "Take a task, and set it in progress"), (.comment, "TASK TEXT", "Add a note to a task"),
    (.edit, "TASK", "Change a task"), (.move, "TASK STATUS", "Give a task a status"), (.done, "TASK", "Finish a task"),
    (.board, "", "Open the kanban board, as transit alone does"), (.sync, "", "Exchange tasks with the remote"),
  ]

  /// Commands that git, a shell or the build calls. They are no promise.
  static let hidden: [Command] = [.mergeDriver, .complete, .manual, .refresh, .attend]

  /// The words that start several commands, and what those are for. Such a word alone lists its subjects.
  static let subjects = [
    "project": "Manage projects", "milestone": "Manage milestones", "view": "Manage saved queries",
    "sprint": "Manage sprints", "workflow": "Show or change the workflow",
    "label": "Manage labels", "bridge": "Exchange issues with GitHub, GitLab or Gitea",
  ]

  /// Other names of commands, some with an option.
  static let aliases: [String: (name: String, option: Option?)] = [
    "ls": ("list", nil), "new": ("add", nil), "close": ("done", nil), "ready": ("list", Filters.ready),
  ]

  static var listed: [Command] { groups.flatMap(\.commands) }

  /// The commands that start with a subject, such as `project`.
  static func commands(about subject: String) -> [Command] { listed.filter { $0.name.hasPrefix(subject + " ") } }

  /// What a subject means by itself.
  static func usualVerb(about subject: String) -> String { subject == "workflow" ? "show" : "list" }

  /// The command that some words start with, and how many of them name it.
  static func find(_ words: [String]) throws(UsageError) -> (command: Command, length: Int) {
    if let alias = words.first.flatMap({ aliases[$0] }) { return try find([alias.name]) }
    if let command = words.first.flatMap(common(named:)) { return (command, 1) }
    let all = listed + hidden
    for length in [1, 2] where words.count >= length {
      let name = words.prefix(length).joined(separator: " ")
      if let command = all.first(where: { $0.name == name }) { return (command, length) }
    }
    let first = words.first ?? ""
    let subcommands = all.compactMap { $0.name.removingPrefix(first + " ") }
    guard subcommands.isEmpty else {
      guard words.count > 1 else { return (try find([first, usualVerb(about: first)]).command, 1) }
      let sameVerbs = aliases.filter { $0.value.option == nil }.map { [$0.key, $0.value.name] }.filter {
        $0.contains(words[1])
      }
      if let verb = sameVerbs.joined().first(where: subcommands.contains) { return try find([first, verb]) }
      let suggestion = Suggestion.sentence(for: words[1], among: subcommands)
      throw UsageError(
        "\(words[1].quoted) is not a \(first) command.\(suggestion) Expected one of: \(subcommands.joined(separator: ", ")).",
        command: first
      )
    }
    if Intent.names.contains(first), let intent = try? Intent.named(first) { return (Command(intent), 1) }
    let habits = [
      "rm": "abandon", "delete": "abandon", "remove": "abandon", "create": "add",
      "update": "edit", "pull": "sync", "push": "sync", "unclaim": "release",
    ]
    let suggestion =
      habits[first].map { " Did you mean \($0.quoted)?" } ?? Suggestion.sentence(for: first, among: firstWords)
    throw UsageError("\(first.quoted) is not a command.\(suggestion)")
  }

  /// Building the whole table would be a tenth of a short command's time, which these are spared.
  private static func common(named name: String) -> Command? {
    switch name {
    case "add": .add
    case "list": .list
    case "show": .show
    case "move": .move
    case "done": .done
    case "edit": .edit
    case "comment": .comment
    default: nil
    }
  }

  static var firstWords: [String] { listed.map(\.firstWord).sortedSet }
}
