import TransitCore

/// The workflow that an import brings along.
extension Source {
  /// Gives the store that of Transit's own export if it is still empty, or with `keepsStatuses`, one that has the source's words.
  func adoptWorkflow(in changes: ChangeSet, options: inout ImportOptions) throws -> Workflow? {
    let present = Workflow.current
    try present.verify()
    if let exported = content.workflow {
      guard present.file == nil, try changes.existingIDs().isEmpty else { return nil }
      try exported.verify()
      changes.put(exported)
      return exported
    }
    guard options.keepsStatuses, !content.items.isEmpty else { return nil }
    // With no workflow of its own, a store keeps only the words that its tasks have.
    let tasks = try changes.files.summaries(.all)
    var definition = present.definition
    if present.file == nil {
      let (statuses, types) = (Set(tasks.map(\.status.rawValue)), Set(tasks.map(\.type.rawValue)))
      definition.statuses = definition.statuses.filter { statuses.contains($0.name) }.map {
        .init($0.name, $0.category)
      }
      if content.items.contains(where: { $0.type != nil }) { definition.types.removeAll { !types.contains($0) } }
    }
    let categories = options.statuses.compactMapValues { StatusCategory(loosely: $0.rawValue) }
    options.statuses = options.statuses.filter { categories[$0.key] == nil }
    addStatuses(to: &definition, leavingOut: Set(options.statuses.keys.map(\.looseKey)), categories: categories)
    for word in content.items.map({ $0.type.map(WorkflowDefinition.spelling) ?? present.usualType.rawValue }) {
      if !word.isEmpty, !definition.types.contains(where: { $0.looseKey == word.looseKey }) {
        definition.types.append(word)
      }
    }
    if let problem = WorkflowReader(definition.json).problems.first {
      throw TransitError.invalid(
        "Nothing was imported, because the source's words make no workflow: \(problem.cause). Import it without keeping them."
      )
    }
    return definition == present.definition ? nil : try changes.setWorkflow(definition, mapping: [:])
  }

  private func addStatuses(
    to definition: inout WorkflowDefinition, leavingOut mapped: Set<String>, categories: [String: StatusCategory]
  ) {
    let named = content.items.filter { $0.status.map { !mapped.contains($0.looseKey) } == true }
    let groups = Dictionary(grouping: named) { WorkflowDefinition.spelling(of: $0.status ?? "").looseKey }
    var found: [(status: WorkflowDefinition.Status, place: Int)] = []
    for (key, items) in groups.sorted(by: { $0.key < $1.key })
    where !key.isEmpty && !definition.statuses.contains(where: { $0.name.looseKey == key }) {
      let word = items[0].status ?? ""
      let meaning = Self.meaning(of: word, on: items)
      let given = categories.first { $0.key.looseKey == word.looseKey }?.value
      var status = WorkflowDefinition.Status(
        WorkflowDefinition.spelling(of: word), given ?? meaning?.category ?? .backlog)
      if word != word.lowercased(), status.columnTitle != word.trimmed { status.column = word.trimmed }
      found.append((status, meaning?.word.position ?? .max))
    }
    for (status, _) in found.sorted(by: { $0.place < $1.place }) { definition.insert(status) }
    // Most trackers have no word for work that is ready, other than the one that work waits under.
    if !definition.statuses.contains(where: { $0.category == .ready }) {
      let waiting = definition.statuses.filter { status in
        status.category == .backlog && found.contains { $0.status == status && $0.place != .max }
          && !categories.keys.contains { $0.looseKey == status.name.looseKey }
      }
      if let chosen = waiting.first(where: { Meanings.meansToDo($0.name) }) ?? (waiting.count == 1 ? waiting[0] : nil) {
        definition.statuses.removeAll { $0 == chosen }
        definition.insert(WorkflowDefinition.Status(chosen.name, .ready, column: chosen.column))
      }
    }
    for usual in WorkflowDefinition(readyMade: "simple")?.statuses ?? []
    where !definition.statuses.contains(where: {
      $0.category == usual.category || $0.name.looseKey == usual.name.looseKey
    }) {
      let ending = definition.statuses.first { $0.category == .done }?.columnTitle
      definition.insert(
        WorkflowDefinition.Status(
          usual.name, usual.category, column: usual.category == .abandoned ? ending : usual.column))
    }
  }

  /// What most of the items that have a word say that it means; nil if nothing does.
  private static func meaning(of word: String, on items: [SourceItem]) -> TaskStatus? {
    let own = Meanings.status(word)
    let named = own ?? Meanings.guess(atStatus: word)
    let votes = Dictionary(
      grouping: items.map { $0.statusMeaning ?? own ?? ($0.ended == nil ? named : .first(.done)) }, by: \.self)
    let said = votes.max { ($0.value.count, $0.key?.rawValue ?? "") < ($1.value.count, $1.key?.rawValue ?? "") }?.key
    // A task can be ticked off in any column, and many trackers count review as work.
    if said?.isTerminal == true, let own, !own.isTerminal { return own }
    return said?.category == .working && named?.category == .review ? named : said
  }
}

extension WorkflowDefinition {
  /// Puts a status after those of its category and of the earlier ones.
  fileprivate mutating func insert(_ status: Status) {
    let upTo = StatusCategory.allCases.prefix { $0 != status.category } + [status.category]
    statuses.insert(status, at: (statuses.lastIndex { upTo.contains($0.category) } ?? -1) + 1)
  }
}
