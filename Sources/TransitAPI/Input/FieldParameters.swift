import TransitKit

extension Parameter {
  package static let projectID = Parameter("projectId", .string).unadvertised
  static let projectName = Parameter("project", .string)

  static func milestone(clearable: Bool) -> [Parameter] {
    [
      Parameter("milestoneId", .string, clearable: clearable).unadvertised,
      Parameter("milestone", .string, clearable: clearable),
    ]
  }

  static func sprint(clearable: Bool) -> [Parameter] {
    [
      Parameter("sprintId", .string, clearable: clearable).unadvertised,
      Parameter("sprint", .string, clearable: clearable),
    ]
  }

  static let ranking = [
    Parameter("rank", .word(["top", "bottom"]), clearable: true).unadvertised,
    Parameter("rankBefore", .task).unadvertised,
    Parameter("rankAfter", .task).unadvertised,
  ]
  package static let fields = Parameter("fields", .keys)
  package static let branches = Parameter("branches", .boolean, "Unmerged too")
  package static let query = Parameter(
    "query", .string, "As in GitHub: assignee:me label:a,b -type:bug due:<7d words")
  static let task = Parameter("task", .task, required: true)
  static let comment = Parameter("comment", .string)
  static let noBridge = Parameter("noBridge", .boolean)
  static let removeMetadata = Parameter("removeMetadata", .list(.string))
  static let checklist = Parameter("checklist", .list(.item))
  static let addItems = Parameter("addItems", .list(.string), "Checklist items")
  static let ticks = [
    Parameter("tick", .list(.integer), "Checklist items, from 1"), Parameter("untick", .list(.integer)),
  ]
}

/// The keys by which JSON changes a field, or filters by it.
extension TaskField {
  var editParameters: [Parameter] {
    let isClearable = entry.presence == .optional
    switch kind {
    case .project: return [.projectID, .projectName]
    case .pairs: return [Parameter(key, .pairs(nullable: true))]
    case .milestone: return Parameter.milestone(clearable: true)
    case .sprint: return Parameter.sprint(clearable: true)
    case .rank: return Parameter.ranking
    case .day: return [Parameter(key, .string, self == .dueDate ? "2026-03-01 or 3d" : nil, clearable: isClearable)]
    case .line, .prose, .word, .number, .task: return [Parameter(key, itemKind, clearable: isClearable)]
    case .lines, .tasks, .links:
      let itemKeys = entry.editKeys.map { [$0.add, $0.remove] } ?? []
      let whole = Parameter(key, .list(itemKind), "Replaces all", clearable: true)
      return [self == .links ? whole.unadvertised : whole]
        + itemKeys.map { Parameter($0, .list(itemKind)) }.map {
          self == .blockedBy || $0.name == "removeLinks" ? $0.unadvertised : $0
        }
    }
  }

  /// A new task has nothing to clear, to add to or to remove from.
  var creationParameters: [Parameter] {
    let itemKeys = entry.editKeys.map { [$0.add, $0.remove] } ?? []
    return editParameters.filter { !itemKeys.contains($0.name) }.map {
      let parameter = Parameter($0.name, $0.kind, kind.hasItems ? nil : $0.help)
      return $0.isAdvertised ? parameter : parameter.unadvertised
    }
  }

  var filterParameters: [Parameter] {
    switch kind {
    case .project: return [.projectID, .projectName]
    case .milestone: return Parameter.milestone(clearable: false)
    case .sprint: return Parameter.sprint(clearable: false)
    case .task: return [Parameter(key, itemKind)]
    case .pairs: return [Parameter(key, .pairs(nullable: false))]
    default: return [Parameter(filterKey, .oneOrMore(itemKind))]
    }
  }

  /// A filter on a set names one item, as its flag does.
  fileprivate var filterKey: String { kind.hasItems ? entry.flag?.name ?? key : key }

  private var itemKind: Parameter.Kind {
    if case .word = kind { return .word(of: self) }
    if case .number = kind { return .number }
    if case .links = kind { return .link }
    return kind.target == .task ? .task : .string
  }
}

extension Input {
  /// The changes that the keys of some fields ask for.
  package func edit(of fields: [TaskField]) throws -> TaskEdit {
    var edit = TaskEdit()
    for field in fields {
      switch field.kind {
      case .project: edit[field].added = project.map { [.project($0)] } ?? []
      case .pairs: edit[field] = pairChange(field.key)
      case .milestone: edit.milestone = milestone
      case .sprint: if let sprint { try edit.give(sprint, to: field) }
      case .number:
        if let value = self[field.key] {
          try edit.give(value == .null ? "" : value.string ?? value.compactText, to: field)
        }
      case .rank: edit.rank = try rankPosition()
      case .line, .prose, .word, .day:
        if let text = string(field.key) { try edit.give(text, to: field, strictly: true) }
      case .lines, .task, .tasks, .links:
        edit[field].clears = self[field.key] != nil
        edit[field].added = try inputs(field.key, for: field)
        guard let keys = field.entry.editKeys else { continue }
        edit[field].added += try inputs(keys.add, for: field)
        edit[field].removed = try inputs(keys.remove, for: field)
      }
    }
    for key in strings(Parameter.removeMetadata.name) { edit[.metadata].removed.append(.text(key)) }
    addChecklist(to: &edit)
    for number in items("untick").compactMap(\.integer) { edit.ticks[number] = false }
    for number in items("tick").compactMap(\.integer) { edit.ticks[number] = true }
    return edit
  }

  /// Adds the filters that the keys of the fields ask for, and the query. A query leaves out ended tasks, as in a list.
  package func filter(_ query: inout TaskQuery) throws {
    query.expression = try TaskQuery(parsing: string(Parameter.query.name) ?? "").expression
    if query.expression != nil, self["active"] != false { query.includesAll = false }
    for field in TaskField.filters {
      switch field.kind {
      case .project: query[field] = project.map { [.project($0)] } ?? []
      case .milestone: query[field] = milestone.map { [$0.map(FieldInput.milestone) ?? .text("")] } ?? []
      case .sprint: query[field] = sprint.map { [.text($0)] } ?? []
      case .pairs: for case .pair(let key, let value) in pairChange(field.key).added { query.metadata[key] = [value] }
      default: if self[field.filterKey] != nil { query[field] = try inputs(field.filterKey, for: field) }
      }
    }
  }

  /// The items of `checklist` follow any that the description has, so their ticks are counted from there.
  private func addChecklist(to edit: inout TaskEdit) {
    let given = items(Parameter.checklist.name)
    edit.addedItems = given.map { $0.string ?? $0["text"].string ?? "" } + strings(Parameter.addItems.name)
    let earlier = Checklist(in: string("description")).items.count
    for (index, item) in given.enumerated() where item["done"] == true { edit.ticks[earlier + index + 1] = true }
  }

  private func inputs(_ key: String, for field: TaskField) throws -> [FieldInput] {
    if case .links = field.kind {
      return try items(key).map {
        .link(try TaskLink.Kind(parsing: $0["kind"].string ?? "", strictly: true), try Self.reference($0))
      }
    }
    if field.kind.target == .task { return try items(key).filter { $0 != "" }.map { .task(try Self.reference($0)) } }
    return try strings(key).map { try field.input(parsing: $0, strictly: true) }
  }

  /// The milestone that `milestoneId` or `milestone` names. The id wins, and `.some(nil)` stands for none.
  var milestone: MilestoneReference?? {
    if let id = string("milestoneId") { return id.nonEmpty.map(MilestoneReference.idText) }
    return string("milestone").map { name in name.nonEmpty.map { .named($0) } }
  }

  /// The sprint that `sprintId` or `sprint` names. The id wins.
  var sprint: String? { string("sprintId") ?? string("sprint") }

  private func rankPosition() throws -> RankPosition?? {
    guard Parameter.ranking.count(where: { self[$0.name] != nil }) <= 1 else {
      throw TransitError.invalid("Give only one of \"rank\", \"rankBefore\" and \"rankAfter\".")
    }
    if let task = try tasks("rankBefore").first { return .before(task) }
    if let task = try tasks("rankAfter").first { return .after(task) }
    switch string("rank") {
    case nil: return nil
    case "": return .some(nil)
    case "top": return .top
    case "bottom": return .bottom
    case let word?: throw TransitError.invalid("\"rank\" is \(word.quoted). Expected top, bottom or null.")
    }
  }

  /// A null removes its key.
  private func pairChange(_ key: String) -> FieldChange {
    var change = FieldChange()
    for (name, value) in (self[key]?.object?.dictionary ?? [:]).sorted(by: { $0.key < $1.key }) {
      if let text = value.string {
        change.added.append(.pair(key: name, value: text))
      } else {
        change.removed.append(.text(name))
      }
    }
    return change
  }
}
