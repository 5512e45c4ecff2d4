import TransitCore

/// One record of another tracker, in its own words.
struct SourceItem {
  struct Comment {
    var id: String?
    var author: String?
    var date: String?
    var text: String
    var kind: TaskComment.Kind?
    /// What its id derives from, where its reader has changed those.
    var asExported: (author: String?, date: String?, text: String)?
  }

  struct Sprint {
    let name: String
    var start: String?
    var end: String?
  }

  /// Where the record is, for a message: "line 3".
  let place: String
  var id: String?
  /// What tells it from every record of every other source, if the source has such a thing.
  var globalID: String?
  /// Its id here, if it comes from Transit's own CSV.
  var ownID: RecordID?
  var ownNumber: Int?
  /// The marks of the task as it was when Transit exported it.
  var exportMarks: String?
  /// Whether its project is named by something around it, which an earlier import may not have been shown.
  var isProjectInferred = false
  /// What an earlier import may have taken for its id, title, project or date: for a sheet, the row's filled cells.
  var cells: [(header: String, text: String)] = []
  var url: String?
  var project: String?
  var title: String?
  var description: String?
  var status: String?
  /// What the format says the status means, where it says more than the word does.
  var statusMeaning: TaskStatus?
  /// Its status whatever the word for that means, as for a card that is ticked off.
  var forcedStatus: TaskStatus?
  /// Whether it is archived, and so given up unless its status says that it has ended.
  var isPutAway = false
  var type: String?
  var priority: String?
  var assignee: String?
  var labels: [String] = []
  /// The ids of the records that it waits for.
  var blockers: [String] = []
  /// The ids of the records that wait for it, and of those that replace it.
  var blocked: [String] = []
  var successors: [String] = []
  var plan = SourcePlan()
  /// The place of its parent, where the order of the rows says which that is.
  var parentPlace: String?
  /// The heading above it in a document.
  var heading: String?
  /// When its milestone is due.
  var milestoneDue: String?
  var sprint: Sprint?
  var comments: [Comment] = []
  var created: String?
  var updated: String?
  var ended: String?
  /// The values of the fields that need no translating.
  var plainValues = TaskEdit()
  /// The values of planning fields, if it comes from Transit's own CSV.
  var planning: [TaskField: FieldValue] = [:]
  /// Whatever has no field, by metadata key.
  var metadata: [String: String] = [:]

  init(at place: String) { self.place = place }

  var isKnownByTitle: Bool { id == nil && globalID == nil && ownID == nil }

  /// Whether an earlier import could have derived another id for it.
  var mayHaveHadAnotherID: Bool { !cells.isEmpty || (globalID == nil && ownID == nil) }

  /// Gives it a project if the source names none.
  mutating func infer(project inferred: String?) {
    guard project == nil else { return }
    project = inferred
    isProjectInferred = true
  }

  /// What the source calls its parent.
  var parentName: String? { plan[.parent].first?.text }

  /// What tells it from others with its title.
  var listedUnder: String? { parentName ?? heading }

  /// Gives it to the first of some people, and keeps the names of all.
  mutating func assign(_ people: [String]) {
    assignee = people.first
    if people.count > 1 { keep("assignees", people.joined(separator: ", ")) }
  }

  /// The fields whose values the readers find under many names, and translate.
  private static let translated: [TaskField] = [
    .name, .status, .type, .priority, .assignee, .labels, .project, .blockedBy, .description, .metadata, .dueDate,
    .deferDate, .rank,
  ]
  /// Any other field takes a value that the source has under its key or title.
  private static let plainFields = TaskField.allCases.filter {
    !translated.contains($0) && !$0.kind.isReference && $0 != .attachments
  }

  /// Takes a cell of Transit's own CSV if it is a planning field's, and says whether it was.
  mutating func takePlanning(_ text: String, under header: String) -> Bool {
    guard let field = TaskField(key: header), !field.isInFormat1,
      let value = field.value(fitting: field.kind.hasItems ? JSON(text.commaItems) : .string(text))
    else { return false }
    planning[field] = value
    return true
  }

  /// Says whether the text was a number that an estimate can be.
  mutating func take(estimate text: String) -> Bool {
    // A comma before three digits may separate thousands.
    let number = text.cut(at: ",").flatMap { $0.after.utf8.count < 3 ? $0.before + "." + $0.after : nil } ?? text
    guard let change = TaskField.estimate.change(importing: number) else { return false }
    plainValues[.estimate] = change
    return true
  }

  /// Keeps a value that its reader does not know: in the field of that name if it fits there, and else as metadata.
  mutating func keep(_ key: String, _ value: String?) {
    guard let value, !value.trimmed.isEmpty else { return }
    let field = Self.plainFields.first { [$0.key.looseKey, $0.title.looseKey].contains(key.looseKey) }
    if let field, let change = field.change(importing: value) {
      plainValues[field] = change
      return
    }
    let meaning =
      ownID == nil && Workflow.current.field(named: key) == nil ? SheetField.byHeader[key.headerKey]?.field : nil
    if meaning == .estimate, !plainValues.fields.contains(.estimate), take(estimate: value) { return }
    let own = key.printable.trimmed.shortened(to: 100)
    if let field = SourcePlan.field(named: own) { return plan.add(value, to: field, as: own) }
    let name = ImportKeys.prefix + own
    metadata[name] = metadata[name].map { $0 + ", " + value } ?? value
  }
}

/// What a reader made of its input.
struct SourceContent {
  var items: [SourceItem] = []
  /// The records that are not tasks, counted by the reason.
  var passedOver: [String: Int] = [:]
  var invalid: [(place: String, cause: String)] = []
  var archive: [ArchivedRecord] = []
  /// The contents of its attachments.
  var attachedFiles: [[UInt8]] = []
  /// That of an export of Transit's own.
  var workflow: Workflow?
  var columns: [ImportSummary.Column] = []
  var notes: [String] = []
  /// What tells it from other lists that may use the same ids and titles: a workbook's later sheet, or a document's name.
  var listName: String?

  /// The fields of a record of JSON. Nil if it is no object, which is noted.
  mutating func fields(of record: JSON, at place: String) -> LooseFields? {
    if record.object == nil { invalid.append((place, "expected an object, found \(record.kindName)")) }
    return record.object.map(LooseFields.init)
  }

  /// Takes out the words that stand for no value, and takes in the sprints that are named among the rest.
  mutating func tidy(from format: ImportFormat) {
    // On a forge or in Trello, a name is someone's choice.
    guard columns.isEmpty, ![.github, .trello].contains(format) else { return }
    for index in items.indices {
      if items[index].assignee.map(Meanings.isBlank) == true { items[index].assignee = nil }
      for value in items[index].plan.all where Meanings.isBlank(value.text) {
        if let field = SourcePlan.field(named: value.name) { items[index].plan.take(field, named: value.name) }
      }
      if let key = items[index].metadata.keys.sorted().first(where: {
        ["import.sprint", "import.iteration"].contains($0.lowercased())
      }),
        let name = items[index].metadata[key], !Meanings.isBlank(name), !name.hasPrefix("{")
      {
        items[index].metadata[key] = nil
        items[index].sprint = SourceItem.Sprint(name: Int(name) == nil ? name : "Sprint " + name)
      }
    }
  }

  /// Moves each link that the source has on its other end to the item that holds it here.
  mutating func turnLinksRound() {
    guard items.contains(where: { !$0.blocked.isEmpty || !$0.successors.isEmpty }) else { return }
    let positions = Links.positions(of: items)
    for index in items.indices {
      guard let own = items[index].id ?? items[index].title else { continue }
      for name in items[index].blocked {
        if let target = positions[name.trimmed.lowercased()] {
          if !items[target].blockers.contains(own) { items[target].blockers.append(own) }
        } else {
          items[index].keep("blocks", name)
        }
      }
      for name in items[index].successors {
        if let target = positions[name.trimmed.lowercased()] {
          items[target].plan.add(own, to: .links, as: "supersedes")
        } else {
          items[index].keep("superseded by", name)
        }
      }
    }
  }
}

extension String {
  /// The name in one of Jira's headers such as "Custom field (Severity)".
  var withoutCustomMark: String {
    guard let (start, rest) = cut(at: "("), let name = rest.removingSuffix(")") else { return self }
    let marks = [
      "customfield", "champpersonnalise", "campopersonalizado", "benutzerdefiniertefelder", "campopersonalizzato",
      "aangepastveld",
    ]
    return marks.contains(start.folded) ? name : self
  }

  /// The text with line feeds for line ends.
  var withLineFeeds: String {
    utf8.contains(.carriageReturn)
      ? split(omittingEmptySubsequences: false) { $0 == "\r\n" || $0 == "\r" }.joined(separator: "\n") : self
  }
}

extension TaskField {
  /// The change that gives the field a source's value; nil if it cannot hold that.
  fileprivate func change(importing text: String) -> FieldChange? {
    let items =
      kind.hasItems ? (try? JSON(parsing: text.bytes))?.array?.compactMap(\.string) ?? text.commaItems : [text]
    do {
      let change = FieldChange(added: try items.map { try input(parsing: $0) })
      return try value(.empty, after: change, today: CalendarDay(ordinal: 0)).isEmpty ? nil : change
    } catch {
      return nil
    }
  }
}
