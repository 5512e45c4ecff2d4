import TransitCore

/// What the source's words for an item's status, type and priority mean here.
struct TranslatedWords {
  let type: TaskType?
  let priority: Priority?
  /// The words of the stored task that this release does not know, and that its row still has. They stay as they are.
  let untouched: [TaskField: String]
  private let item: SourceItem
  /// What the word for the status means, which the rest of the item can overrule.
  private let namedStatus: TaskStatus?

  /// - Parameters:
  ///   - item: The source's record.
  ///   - statuses: The statuses that the user named, by the `looseKey` of the source's word.
  ///   - known: The stored task, if the item is a row of Transit's own CSV for one.
  init(of item: SourceItem, statuses: [String: TaskStatus], known: TaskRecord?) {
    self.item = item
    namedStatus = item.status.flatMap { statuses[$0.looseKey] ?? Self.meaning(of: $0, in: item) }.map(
      Workflow.current.nearest)
    type = item.type == nil ? item.labels.lazy.compactMap(Meanings.type).first : item.type.flatMap(Meanings.type)
    priority = item.priority.flatMap(Meanings.priority)
    untouched = known.map { Self.unknownWords(of: $0, repeatedBy: item, statuses: statuses) } ?? [:]
  }

  /// A word that a team's own workflow has is that status, unless the rest of the item says that the task ended otherwise.
  private static func meaning(of word: String, in item: SourceItem) -> TaskStatus? {
    let workflow = Workflow.current
    let own =
      workflow.file == nil
      ? nil : workflow.statusWords.word(named: WorkflowDefinition.spelling(of: word)).map(TaskStatus.init)
    guard let own else { return item.statusMeaning ?? Meanings.status(word) }
    return item.statusMeaning.flatMap { $0.isTerminal && $0.category != own.category ? $0 : nil } ?? own
  }

  private static func unknownWords(of task: TaskRecord, repeatedBy item: SourceItem, statuses: [String: TaskStatus])
    -> [TaskField: String]
  {
    var words: [TaskField: String] = [:]
    words[.status] = item.status.flatMap { statuses[$0.looseKey] == nil ? $0 : nil }
    words[.type] = item.type
    words[.priority] = item.priority
    return words.filter { task.values[$0.key].unknownWord == $0.value }
  }

  /// The source's word for the priority, if it names one that was not understood.
  var unknownPriority: String? {
    guard let word = item.priority, priority == nil, untouched[.priority] == nil else { return nil }
    return ["nopriority", "none", ""].contains(word.folded) ? nil : word
  }

  func status(hasEndDate: Bool) -> TaskStatus {
    let hasEndOnly = item.status == nil && item.statusMeaning == nil && hasEndDate
    let forced = item.forcedStatus.flatMap { $0.category == namedStatus?.category ? nil : $0 }
    let status = forced ?? (hasEndOnly ? .first(.done) : namedStatus ?? item.statusMeaning ?? .first(.backlog))
    return item.isPutAway && !status.isTerminal ? .first(.abandoned) : status
  }

  /// Keeps each word that was translated, or not understood, as the source had it.
  func keepOriginals(in metadata: inout [String: String]) {
    let translations: [(field: TaskField, word: String?, meaning: String?)] = [
      (.status, item.status, namedStatus?.rawValue),
      (.type, item.type, type?.rawValue),
      (.priority, item.priority, priority?.rawValue),
    ]
    for (field, word, meaning) in translations where untouched[field] == nil {
      guard let word, word.folded != meaning?.folded, word.looseKey != "nopriority" else { continue }
      let key = ImportKeys.prefix + field.key
      metadata[key] = metadata[key] ?? word.lowercased()
    }
  }

  /// Adds what became of the words to the tallies that the user is shown.
  func count(in summary: inout ImportSummary, for task: TaskRecord) {
    let isStatusInferred = item.status != nil && namedStatus == nil && !task.status.isTerminal
    let statusMapping = ImportSummary.Mapping(item.status, meaning: task.status, isInferred: isStatusInferred)
    summary.statuses[statusMapping, default: 0] += 1
    let isTypeInferred = item.type == nil && type != nil
    let typeMapping = ImportSummary.Mapping(item.type, meaning: task.type, isInferred: isTypeInferred)
    summary.types[typeMapping, default: 0] += 1
  }
}
