import TransitAPI
import TransitBridge
import TransitKit

/// Works out completions from the command table and the store.
struct Completion {
  typealias Candidate = (value: String, note: String)

  let store: () throws -> TaskStore

  func candidates(after before: [String], for word: String) -> [Candidate] {
    if word.hasPrefix("--"), let (name, start) = word.cut(at: "=") {
      return candidates(after: before + [name], for: start).map { (name + "=" + $0.value, $0.note) }
    }
    return all(after: before, for: word).filter { $0.value.lowercased().hasPrefix(word.lowercased()) }
  }

  private func all(after before: [String], for word: String) -> [Candidate] {
    let names = Arguments.commandPositions(in: before).map { before[$0] }
    let isBareSubject = names.count == 1 && CommandTable.subjects[names[0]] != nil
    let found = isBareSubject ? nil : try? CommandTable.find(names)
    let options = found?.command.allOptions ?? Option.global
    if let option = Self.option(awaitingValueAfter: before.last, among: options) {
      return Self.plain(option.choices) + values(option.kind, for: word)
    }
    if word.hasPrefix("-"), !QueryKey.startsNegatedTerm(word) { return options.map { ("--" + $0.name, $0.help) } }
    guard let (command, length) = found else { return Self.commands(after: names) }

    let given = Array(Self.plainWords(in: before, among: options).dropFirst(length))
    let repeated = command.operands.first { $0.count.upperBound > 1 }
    guard let operand = command.operands.dropFirst(given.count).first ?? repeated else { return [] }
    return values(operand.kind, for: word, of: command, after: given)
  }

  /// Outside a store there is nothing to offer from it, and nobody to tell.
  private func values(_ kind: ValueKind, for word: String, of command: Command? = nil, after operands: [String] = [])
    -> [Candidate]
  {
    switch kind {
    case .text, .file, .folder: []
    case .words(let words): Self.plain(words)
    case .command: Self.commands(after: operands)
    case .taskKey: Self.taskKeys(continuing: word)
    case .setting: Setting.allCases.map { ($0.rawValue, $0.summary) }
    case .settingValue: values(ofSetting: operands.first ?? "")
    case .query: terms(for: word)
    case .task: tasks(abandoned: command?.name == Command.restore.name)
    case .taskOrStatus: (operands.isEmpty ? [] : values(.status, for: word)) + tasks(abandoned: false)
    case .word(let field): Self.plain(workflow.words(of: field)?.names ?? [])
    case .field(let others): Self.plain(others + workflow.fields.map(\.name))
    case .pair:
      Self.plain(
        workflow.fields.flatMap { field in (field.choices.isEmpty ? [""] : field.choices).map { field.name + "=" + $0 }
        })
    case .sprint: Self.plain([Sprint.current] + ((try? store().read { $0.projects.sprints.map(\.name) }) ?? []))
    case .project: (try? store().projects())?.map { ($0.name, $0.description) } ?? []
    case .milestone: (try? store().milestones())?.map { ($0.name, $0.status.rawValue) } ?? []
    case .view: (try? store().views())?.map { ($0.name, $0.query) } ?? []
    case .bridge: (try? store().bridges())?.map { ($0.repository, $0.url) } ?? []
    case .branch: Self.plain((try? store().branchNames()) ?? [])
    case .assignee: Self.plain(["@me"] + everyTask.compactMap(\.assignee).sortedSet)
    case .item(let field): Self.plain(everyTask.flatMap { $0.values[field].texts }.sortedSet)
    }
  }

  private var workflow: Workflow { (try? store().workflowAsItIs()) ?? .standard }

  private var everyTask: [TaskSummary] { (try? store().tasks(matching: .all)) ?? [] }

  private func tasks(abandoned: Bool) -> [Candidate] {
    let query = TaskQuery { $0.statuses = abandoned ? [.first(.abandoned)] : [] }
    return (try? store().tasks(matching: query))?.map { ($0.handle, $0.name) } ?? []
  }

  private func values(ofSetting name: String) -> [Candidate] {
    guard let setting = try? Setting(parsing: name.removingPrefix("transit.") ?? name) else { return [] }
    if setting == .project { return values(.project, for: "") }
    return setting.kind == .flag ? Self.plain(["true", "false"]) : []
  }

  private func terms(for word: String) -> [Candidate] {
    let known = try? store().read {
      QueryCompletion(tasks: try $0.tasks(matching: TaskQuery()), projects: $0.projects, views: try $0.savedViews())
    }
    let (stem, endings) = (known ?? QueryCompletion()).candidates(for: word)
    return Self.plain(endings.map { stem + $0 })
  }

  /// The first words of commands, or after a subject, its second words.
  private static func commands(after words: [String]) -> [Candidate] {
    guard let subject = words.first else {
      return CommandTable.firstWords.map { word in
        (word, CommandTable.listed.first { $0.name == word }?.summary ?? CommandTable.subjects[word] ?? "")
      }
    }
    guard words.count == 1 else { return [] }
    return CommandTable.commands(about: subject).map { ($0.name.cut(at: " ")?.after ?? "", $0.summary) }
  }

  /// The last of some keys with commas between them.
  private static func taskKeys(continuing word: String) -> [Candidate] {
    let stem = word.pieces(separatedBy: ",").dropLast().map { $0 + "," }.joined()
    return plain(FieldSelection.knownKeys.map { stem + $0 })
  }

  private static func option(awaitingValueAfter word: String?, among options: [Option]) -> Option? {
    options.first { $0.value != nil && $0.answers(to: word ?? "") }
  }

  /// The words that are neither options nor their values.
  private static func plainWords(in words: [String], among options: [Option]) -> [String] {
    zip([""] + words, words).compactMap { previous, word in
      let isValue = option(awaitingValueAfter: previous, among: options) != nil
      return isValue || word.hasPrefix("-") ? nil : word
    }
  }

  private static func plain(_ words: [String]) -> [Candidate] { words.map { ($0, "") } }
}
