import TransitKit

/// Every command, in the groups that the help shows.
enum CommandTable {
  static let groups: [(title: String, commands: [Command])] = [
    (
      "Start", [.initialize, .projectAdd, .projectList, .projectShow, .projectEdit, .projectArchive, .projectUnarchive]
    ),
    (
      "Tasks",
      [.add, .list, .show, .edit, .start, .move, .done, .abandon, .restore, .comment, .next, .search, .board, .serve]
    ),
    ("Views and labels", [.viewSave, .viewList, .viewRemove, .labelList, .labelRename]),
    (
      "Planning",
      [
        .tick, .untick, .link, .unlink, .rank, .graph, .milestoneAdd, .milestoneList, .milestoneShow, .milestoneEdit,
        .milestoneDone, .milestoneAbandon,
      ]
    ),
    ("Sharing", [.sync, .status, .commit, .resolve, .share, .unshare, .path]),
    ("Issues on a forge", [.bridgeAdd, .bridgeSync, .bridgePublish, .bridgeList, .bridgeRemove]),
    ("History and review", [.log, .diff, .undo, .report, .changelog, .check]),
    ("Programs and agents", [.prime, .claim, .claims, .release, .intent, .mcp, .agentGuide, .import, .export]),
    ("Set-up", [.config, .doctor, .upgrade, .completions, .help, .version]),
  ]

  /// Commands that git, a shell or the build calls. They are no promise.
  static let hidden: [Command] = [.mergeDriver, .complete, .manual, .refresh, .index]

  /// The words that start several commands, and what those are for. Such a word alone lists its subjects.
  static let subjects = [
    "project": "Manage projects", "milestone": "Manage milestones", "view": "Manage saved queries",
    "label": "Manage labels", "bridge": "Exchange issues with GitHub or Gitea",
  ]

  /// Other names of commands, some with an option.
  static let aliases: [String: (name: String, option: Option?)] = [
    "ls": ("list", nil), "new": ("add", nil), "close": ("done", nil), "ready": ("list", Filters.ready),
  ]

  static var listed: [Command] { groups.flatMap(\.commands) }

  /// The command that some words start with, and how many of them name it.
  static func find(_ words: [String]) throws(UsageError) -> (command: Command, length: Int) {
    if let alias = words.first.flatMap({ aliases[$0] }) { return try find([alias.name]) }
    let all = listed + hidden
    for length in [1, 2] where words.count >= length {
      let name = words.prefix(length).joined(separator: " ")
      if let command = all.first(where: { $0.name == name }) { return (command, length) }
    }
    let first = words.first ?? ""
    let subcommands = all.compactMap { $0.name.removingPrefix(first + " ") }
    guard subcommands.isEmpty else {
      guard words.count > 1 else { return (try find([first, "list"]).command, 1) }
      let suggestion = Suggestion.sentence(for: words[1], among: subcommands)
      throw UsageError(
        "\(words[1].quoted) is not a \(first) command.\(suggestion) Expected one of: \(subcommands.joined(separator: ", "))."
      )
    }
    let habits = [
      "rm": "abandon", "delete": "abandon", "remove": "abandon", "create": "add",
      "update": "edit", "pull": "sync", "push": "sync", "unclaim": "release",
    ]
    let suggestion =
      habits[first].map { " Did you mean \($0.quoted)?" } ?? Suggestion.sentence(for: first, among: firstWords)
    throw UsageError("\(first.quoted) is not a command.\(suggestion)")
  }

  static var firstWords: [String] { listed.map { $0.name.cut(at: " ")?.before ?? $0.name }.sortedSet }
}
