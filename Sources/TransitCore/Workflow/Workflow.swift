/// A store's statuses, columns, gates, types, own fields and prefix.
public final class Workflow: Sendable, Hashable {
  package let definition: WorkflowDefinition
  /// The bytes of the `workflow.json` that it was read from; nil if there is none.
  package let file: [UInt8]?
  /// That file's mistakes. With any, this is the default workflow, and only stands in until they are mended.
  package let problems: [FileProblem]
  package let statusWords: WordList
  package let typeWords: WordList
  package let columns: [BoardColumn]
  /// What each of ``commonWords`` means as a status, a type and a priority.
  private let commonMeanings: [[Word?]]

  /// The words that a cache knows by their positions, which spares a list the look-up of each.
  package static let commonWords =
    WorkflowDefinition.standard.statuses.map(\.name) + WorkflowDefinition.standard.types + Priority.words

  package init(_ definition: WorkflowDefinition, file: [UInt8]? = nil, problems: [FileProblem] = []) {
    (self.definition, self.file, self.problems) = (definition, file, problems)
    var titles: [String] = []
    let statuses = definition.statuses.enumerated().map { position, status in
      let title = status.columnTitle
      let column = titles.firstIndex { $0.lowercased() == title.lowercased() } ?? titles.count
      if column == titles.count { titles.append(title) }
      return Word(status.name, position: position, category: status.category, column: column)
    }
    columns = titles.enumerated().map { index, title in
      let own = statuses.filter { $0.column == index }
      let limits = own.compactMap { definition.statuses[$0.position].limit }
      return BoardColumn(
        index: index, title: title, statuses: own.map(TaskStatus.init),
        limit: limits.isEmpty ? nil : limits.reduce(0, +))
    }
    // A branch from before the store had a workflow can hold any status of the default one.
    var former = Self.successors(in: definition.former.statuses, among: statuses)
    for status in WorkflowDefinition.standard.statuses
    where former[status.name] == nil && !statuses.contains(where: { $0.name == status.name }) {
      former[status.name] = Self.nearest(to: status.category, among: statuses)
    }
    statusWords = WordList(
      statuses, usual: Self.nearest(to: .backlog, among: statuses), former: former, noun: "status",
      errorCode: .invalidStatus)
    let types = definition.types.enumerated().map { Word($1, position: $0) }
    typeWords = WordList(
      types, usual: types.first { $0.name == Self.usualType } ?? types[0],
      former: Self.successors(in: definition.former.types, among: types),
      noun: "task type", errorCode: .invalidType)
    commonMeanings = [statusWords, typeWords, Priority.wordList].map { list in Self.commonWords.map(list.word(spelled:))
    }
  }

  package convenience init(file bytes: [UInt8]) {
    let reader = WorkflowReader(file: bytes)
    let problems = reader.problems.map { FileProblem(path: StorePath.workflow, $0) }
    self.init(problems.isEmpty ? reader.definition : .standard, file: bytes, problems: problems)
  }

  /// A merge of two changes can lead from one former word to another.
  private static func successors(in former: [String: String], among words: [Word]) -> [String: Word] {
    former.compactMapValues { start in
      sequence(first: start) { former[$0] }.prefix(former.count + 1).lazy.compactMap { name in
        words.first { $0.name == name }
      }.first
    }
  }

  private static func nearest(to category: StatusCategory, among statuses: [Word]) -> Word {
    let order: [StatusCategory] =
      category == .abandoned
      ? [.abandoned, .done] : [category] + StatusCategory.allCases.prefix { $0 != category }.reversed()
    return (order + StatusCategory.allCases).lazy.compactMap { wanted in statuses.first { $0.category == wanted } }
      .first ?? statuses[0]
  }

  /// What stands before a task's number: the WEB of WEB-42.
  public var prefix: String { definition.prefix }
  /// The statuses, in their order.
  public var statuses: [TaskStatus] { statusWords.all.map(TaskStatus.init) }
  /// The types, in their order.
  public var types: [TaskType] { typeWords.all.map(TaskType.init) }
  /// The keys of metadata that have a type.
  public var fields: [WorkflowField] { definition.fields }
  /// Where a new task starts: the first status of the backlog, or without one, the first that is ready.
  public var start: TaskStatus { first(near: .backlog) }
  /// Where a task goes once its code is merged.
  public var onMerge: TaskStatus { statuses.first { $0.rawValue == definition.onMerge } ?? first(near: .done) }
  /// The workflow as the JSON that people write.
  public var text: String { definition.text }

  /// The statuses of a category, in their order.
  public func statuses(in category: StatusCategory) -> [TaskStatus] { statuses.filter { $0.category == category } }

  /// What a task must have to be moved to a status.
  public func requirements(of status: TaskStatus) -> [String] {
    definition.statuses.first { $0.name == status.rawValue }?.requires ?? []
  }

  /// Workflows are equal if they say the same.
  public static func == (a: Workflow, b: Workflow) -> Bool { a === b || a.definition == b.definition }
  /// Hashes the prefix.
  public func hash(into hasher: inout Hasher) { hasher.combine(prefix) }
}

extension Workflow {
  package var usualType: TaskType { TaskType(word: typeWords.usual ?? typeWords.all[0]) }

  package func field(named name: String) -> WorkflowField? {
    fields.first { $0.name.lowercased() == name.trimmed.lowercased() }
  }

  /// Where an agent puts what it has finished.
  package var handover: TaskStatus { statuses(in: .review).first ?? first(near: .done) }

  /// The first status of a category, or without one, of the nearest category.
  package func first(near category: StatusCategory) -> TaskStatus {
    TaskStatus(word: Self.nearest(to: category, among: statusWords.all))
  }

  /// The status here for one that comes from an import, a forge or a claim. One of a workflow that this has yet to meet is kept.
  package func nearest(to status: TaskStatus) -> TaskStatus {
    guard !status.word.isPlaceholder else { return first(near: status.category) }
    return statusWords.word(stored: status.rawValue).map { TaskStatus(word: statusWords.all[$0.position]) } ?? status
  }

  /// The status that a claim names. The claim has its category too, for a branch that lacks the workflow of its writer.
  package func status(stored name: JSON, category: JSON) -> TaskStatus? {
    guard let name = name.string?.printable.nonEmpty else { return nil }
    let category = category.string.flatMap(StatusCategory.init(rawValue:)) ?? .working
    return nearest(to: TaskStatus(word: Word(name, position: first(near: category).word.position, category: category)))
  }

  /// The status that a person or a program means.
  package func status(for given: TaskStatus) throws(TransitError) -> TaskStatus {
    guard given.word.isPlaceholder else { return TaskStatus(word: try statusWords.word(for: given.word)) }
    if let first = given.category == .backlog ? start : statuses(in: given.category).first { return first }
    throw TransitError(
      .invalidStatus,
      advising:
        "The workflow has no status of the category \(given.category.rawValue). To add one, \(step: .editWorkflow)")
  }

  /// The words that a field takes; nil if it takes any text.
  package func words(of field: TaskField) -> WordList? {
    field == .status ? statusWords : field == .type ? typeWords : field == .priority ? Priority.wordList : nil
  }

  package func commonWord(at position: Int, of field: TaskField) -> Word? {
    guard position < Self.commonWords.count else { return nil }
    return commonMeanings[field == .status ? 0 : field == .type ? 1 : 2][position]
      ?? words(of: field)?.reading(Self.commonWords[position])
  }

  package func column(of status: TaskStatus) -> BoardColumn { columns[min(status.word.column, columns.count - 1)] }

  /// What a card says at its top, where its column leaves its status in doubt.
  package func flag(of status: TaskStatus) -> String? {
    let column = column(of: status)
    guard column.statuses.count > 1, status.isHandoff || (status != column.firstStatus && status.category != .abandoned)
    else { return nil }
    return Self.flagWording[status.rawValue] ?? WorkflowDefinition.Status.title(of: status.rawValue)
  }

  /// Throws if its file has a mistake, since no answer could then be trusted.
  package func verify() throws(TransitError) {
    guard let first = problems.first else { return }
    throw TransitError(.damagedFile, advising: "\(first.placed). To mend the workflow, \(step: .editWorkflow)")
  }
}

// MARK: Numbers

extension Workflow {
  /// Every prefix that names a task, in lower case.
  package var prefixes: [String] {
    ([prefix, WorkflowDefinition.usualPrefix] + definition.former.prefixes).map { $0.lowercased() }.sortedSet
  }

  package func handle(_ number: Int) -> String { prefix + "-" + String(number) }

  /// The 42 of `WEB-42`, in any letter case and with any prefix that the store has had.
  package func number(in handle: String) -> Int? {
    guard let (start, digits) = handle.cut(at: "-"), digits.utf8.allSatisfy(\.isDigit),
      prefixes.contains(start.lowercased())
    else { return nil }
    return Int(digits)
  }
}
