import TransitKit

/// The options by which a command line changes a field, or filters by it.
extension TaskField {
  /// The fields that `add` takes. The name is its operand.
  static let ofNewTasks = all(leading: [.status, .project, .type, .description]).filter {
    $0 != .name && $0.entry.flag != nil
  }
  static let ofEdits = [.name] + ofNewTasks

  private var flag: Flag { entry.flag ?? Flag(key, value: key.uppercased()) }

  var option: Option {
    let words = Workflow.standard.words(of: self).map {
      $0.names.joined(separator: ", ") + (self == .type ? ", or the workflow's own" : "")
    }
    let help = flag.help ?? words ?? title
    return option(flag.name, short: flag.short, repeats: kind.hasItems, help: help)
  }

  var removalOption: Option? {
    flag.removal.map { option($0.name, value: $0.value, repeats: true, help: $0.help) }
  }

  var filterOption: Option { option(flag.name, short: flag.short, repeats: true, help: flag.filter ?? title) }

  private func option(_ name: String, short: Character? = nil, value: String? = nil, repeats: Bool, help: String)
    -> Option
  {
    let completion: ValueKind =
      switch kind {
      case .project: .project
      case .milestone: .milestone
      case .task, .tasks: .task
      case .day: .day
      case .lines: .item(of: self)
      case .line where self == .assignee: .assignee
      case .sprint: .sprint
      case .word: .word(of: self)
      case .pairs: .pair
      case .line, .prose, .number, .links, .rank: .text
      }
    return Option(
      name, short: short, value: value ?? flag.value, kind: completion,
      repeats: repeats, help)
  }
}

extension Invocation {
  /// The changes that the options of `add` and `edit` ask for. An empty value clears.
  func taskEdit() throws -> TaskEdit {
    var edit = TaskEdit()
    for field in TaskField.ofEdits {
      try giveValues(to: field, in: &edit)
      let removed = field.removalOption.map { items(of: $0, splitting: field.kind.isReference) } ?? []
      for item in removed where !item.isEmpty { try edit.remove(item, from: field) }
    }
    edit.addedItems = arguments.all(.item)
    return edit
  }

  /// Adds the filters that the options of `list` ask for.
  func filter(_ query: inout TaskQuery) throws {
    for field in TaskField.filters where has(field.filterOption) {
      if case .pairs = field.kind {
        for (key, value) in try pairs(field.filterOption) { query.metadata[key, default: []].append(value) }
      } else {
        let given = items(of: field.filterOption, splitting: field.words != nil)
        try query.filter(field, by: given.map { try value($0, of: field) })
      }
    }
  }

  private func giveValues(to field: TaskField, in edit: inout TaskEdit) throws {
    let option = field.option
    switch field.kind {
    case .prose:
      guard let given = self[option] else { break }
      let text = try text(given, as: field.entry.noun)
      if given == "-", text.trimmed.isEmpty {
        console.warn("Standard input was empty, so the \(field.entry.noun) is empty too.")
      }
      try edit.give(text, to: field)
    case .pairs:
      let latest = Dictionary(try pairs(option)) { _, last in last }
      for (key, value) in latest.sorted(by: { $0.key < $1.key }) {
        if value.isEmpty {
          try edit.remove(key, from: field)
        } else {
          edit[field].added.append(.pair(key: key, value: value))
        }
      }
    case .tasks:
      edit[field].clears = arguments.all(option).contains("")
      for item in items(of: option, splitting: true) where !item.isEmpty { try edit.give(item, to: field) }
    case .line, .word, .number, .day, .lines, .project, .milestone, .sprint, .task, .links, .rank:
      for given in arguments.all(option) { try edit.give(value(given, of: field), to: field) }
    }
  }

  /// A value as it was typed, but for `@me`. A likely mistake gets a warning.
  private func value(_ given: String, of field: TaskField) throws -> String {
    if case .lines = field.kind, given.commaItems.count > 1 {
      let repeated = given.commaItems.map { "--\(field.option.name) \($0.shellWord)" }.joined(separator: " ")
      console.warn("\(given.quoted) is one \(field.entry.noun), with a comma in it. For several, write: \(repeated)")
    }
    return field == .assignee && given == "@me" ? try store.actor() : given
  }

  /// Every value of an option. Where no value can hold a comma, one can also list several.
  private func items(of option: Option, splitting: Bool) -> [String] {
    splitting ? arguments.all(option).flatMap { $0.pieces(separatedBy: ",") } : arguments.all(option)
  }
}
