import TransitIntents
import TransitKit

extension Command {
  static let completions = Command(
    name: "completions", summary: "Print the completion script for bash, zsh or fish",
    operands: [Operand(name: "SHELL", kind: .shell)],
    example: "completions bash"
  ) { call in
    guard let script = Completion.scripts[call.operands[0]] else {
      throw call.arguments.failure(
        "\(call.operands[0].quoted) is not a shell that Transit knows. Expected bash, zsh or fish.")
    }
    try call.console.print(document: script)
  }

  /// What the scripts call: the words so far in, one candidate a line out, with a tab before its description.
  static let complete = Command(
    name: "__complete", summary: "List the candidates for the last word",
    operands: [Operand(name: "WORDS", count: 1...Int.max)],
    example: "__complete -- show T-"
  ) { call in
    var options = call.options
    options.onNotice = { _ in }
    options.isOffline = true
    options.backgroundProgram = nil
    let before = Array(call.operands.dropLast())
    let word = call.operands.last ?? ""
    let folder = zip(before, before.dropFirst()).first { Option.directory.answers(to: $0.0) }?.1 ?? call.namedFolder
    let candidates = Completion(store: { try Invocation.store(in: folder, options: options) }).candidates(
      after: before, for: word)
    try call.console.print(
      document: candidates.prefix(500).map { "\($0.value.printable)\t\($0.note.printable.shortened(to: 60))\n" }
        .joined())
  }
}

/// Works out completions from the command table and the store.
private struct Completion {
  typealias Candidate = (value: String, note: String)

  let store: () throws -> TaskStore

  func candidates(after before: [String], for word: String) -> [Candidate] {
    if word.hasPrefix("--"), let (name, start) = word.cut(at: "=") {
      return candidates(after: before + [name], for: start).map { (name + "=" + $0.value, $0.note) }
    }
    return all(after: before, for: word).filter {
      $0.value.lowercased().hasPrefix(word.lowercased())
    }
  }

  private func all(after before: [String], for word: String) -> [Candidate] {
    let names = Arguments.commandPositions(in: before).map { before[$0] }
    let found = names.count == 1 && CommandTable.subjects[names[0]] != nil ? nil : try? CommandTable.find(names)
    let options = found?.command.allOptions ?? Option.global
    if let option = options.first(where: { $0.value != nil && $0.answers(to: before.last ?? "") }) {
      return option.kind == .query ? terms(for: word) : option.choices.map { ($0, "") } + values(option.kind)
    }
    if word.hasPrefix("-"), !QueryKey.startsNegatedTerm(word) { return options.map { ("--" + $0.name, $0.help) } }
    guard let (command, length) = found else {
      guard let group = names.first else { return values(.command) }
      return CommandTable.listed.compactMap { command in
        command.name.removingPrefix(group + " ").map { ($0, command.summary) }
      }
    }
    let given =
      before.indices.count { index in
        !before[index].hasPrefix("-")
          && !options.contains { index > 0 && $0.value != nil && $0.answers(to: before[index - 1]) }
      } - length
    guard
      let operand = command.operands.dropFirst(given).first
        ?? command.operands.first(where: { $0.count.upperBound > 1 })
    else { return [] }
    if operand.kind == .query { return terms(for: word) }
    return operand.kind == .taskOrStatus
      ? (given > 0 ? values(.status) : []) + values(.task) : values(operand.kind, for: command)
  }

  private func terms(for word: String) -> [Candidate] {
    let known = try? store().read {
      QueryCompletion(tasks: try $0.tasks(matching: TaskQuery()), projects: $0.projects, views: try $0.savedViews())
    }
    let (stem, endings) = (known ?? QueryCompletion()).candidates(for: word)
    return endings.map { (stem + $0, "") }
  }

  /// Outside a store there is nothing to offer from it, and nobody to tell.
  private func values(_ kind: ValueKind, for command: Command? = nil) -> [Candidate] {
    let words: [String]
    switch kind {
    case .text, .file, .folder, .taskOrStatus, .query: words = []
    case .view: return (try? store().views())?.map { ($0.name, $0.query) } ?? []
    case .task:
      let query = TaskQuery { $0.statuses = command?.name == Command.restore.name ? [.abandoned] : [] }
      return (try? store().tasks(matching: query))?.map { ($0.handle, $0.name) } ?? []
    case .project: return (try? store().projects())?.map { ($0.name, $0.description) } ?? []
    case .milestone: return (try? store().milestones())?.map { ($0.name, $0.status.rawValue) } ?? []
    case .day: words = ["today", "tomorrow"] + CalendarDay.weekdays
    case .linkKind: words = TaskLink.Kind.words
    case .item(let field): words = (try? store().tasks())?.flatMap { $0.values[field].texts }.sortedSet ?? []
    case .branch: words = (try? store().branchNames()) ?? []
    case .status: words = TaskStatus.words
    case .order: words = TaskOrder.Kind.words
    case .color: words = ProjectColor.palette.map(\.name)
    case .setting: return Setting.allCases.map { ($0.rawValue, $0.summary) }
    case .intent: words = Intent.names
    case .shell: words = Self.scripts.keys.sorted()
    case .command:
      return CommandTable.firstWords.map { word in
        (word, CommandTable.listed.first { $0.name == word }?.summary ?? CommandTable.subjects[word] ?? "")
      }
    }
    return words.map { ($0, "") }
  }

  /// Each script asks `transit` for candidates, and falls back to file names. None evaluates a candidate.
  static let scripts = [
    "bash": #"""
    # Completion for transit in bash.
    _transit_words() {
      local candidate word joins= head= format=%q words=()
      # Bash splits words at = and at the colon of a query's key.
      for word in "$@"; do
        if [[ $word == : || $joins ]] && ((${#words[@]})); then
          words[${#words[@]} - 1]+=$word
        elif [[ $word != = ]]; then
          words+=("$word")
        fi
        [[ $word == : ]] && joins=yes || joins=
      done
      [[ ${!#} == = ]] && words+=("")
      word=${words[${#words[@]} - 1]}
      if [[ $word == [\'\"]* ]]; then
        # Inside a quote, bash neither splits nor needs anything escaped.
        words[${#words[@]} - 1]=${word:1}
        format=%s
      elif [[ $word == *:* && $COMP_WORDBREAKS == *:* ]]; then
        head=${word%:*}:
      fi
      COMPREPLY=()
      while IFS=$'\t' read -r candidate _; do
        [[ $format == %s && $candidate == *[\'\"\$\`\\!]* ]] && continue
        COMPREPLY+=("$(printf "$format" "${candidate:${#head}}")")
      done < <(transit __complete -- "${words[@]}" 2>/dev/null)
      [[ ${COMPREPLY[0]-} == *: ]] && compopt -o nospace 2>/dev/null
      return 0
    }
    _transit() { _transit_words "${COMP_WORDS[@]:1:COMP_CWORD}"; }
    _git_transit() { _transit_words "${COMP_WORDS[@]:2:COMP_CWORD-1}"; }
    complete -o default -F _transit transit

    """#,
    "zsh": #"""
    #compdef transit
    _transit() {
      local line
      local -a candidates
      for line in ${(f)"$(transit __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
        candidates+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}:${line#*$'\t'}")
      done
      if (( ${#candidates} )); then _describe transit candidates -M 'm:{a-z}={A-Z}'; else _files; fi
    }
    if [[ ${funcstack[1]} == _transit ]]; then _transit "$@"; else compdef _transit transit; fi

    """#,
    "fish": #"""
    # Completion for transit in fish.
    function __transit_candidates
        set -l word (commandline -ct)
        transit __complete -- (commandline -opc)[2..] "$word" 2>/dev/null
    end
    complete -c transit -f -a '(__transit_candidates)'
    complete -c transit -n '__fish_seen_subcommand_from import' -F

    """#,
  ]
}
