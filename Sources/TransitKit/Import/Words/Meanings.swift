import TransitCore

/// What other trackers' words, and people's, mean here.
enum Meanings {
  private static let statuses = Language.meanings(of: \.statuses).merging(own()) { $1 }
  private static let types = Language.meanings(of: \.types).merging(own()) { $1 }
  private static let priorities = Language.meanings(of: \.priorities).merging(own()) { $1 }

  private static func own<Face: CaseIterable & RawRepresentable<String>>() -> [String: Face] {
    Dictionary(uniqueKeysWithValues: Face.allCases.map { ($0.rawValue.folded, $0) })
  }

  /// These emoji only adorn a word, but mean done when they stand alone.
  private static let ticks: Set<Unicode.Scalar> = ["✅", "☑"]

  static func status(_ word: String) -> TaskStatus? {
    let key = word.folded
    return key.isEmpty && word.unicodeScalars.contains(where: ticks.contains) ? .done : statuses[key]
  }

  /// Whether a word is the one that work waits under until someone takes it.
  static func meansToDo(_ word: String) -> Bool {
    ["todo", "open", "pending", "afaire", "porhacer", "zuerledigen", "afazer", "dafare", "tedoen"].contains(word.folded)
  }

  /// What a part of a team's own word suggests. It is only a guess, so it is used only where the word itself is kept.
  static func guess(atStatus word: String) -> TaskStatus? {
    let starts: KeyValuePairs<StatusCategory, [String]> = [
      .review: [
        "qa", "uat", "test", "review", "verif", "valid", "staging", "accept", "sign", "merge", "deploy", "release",
      ],
      .ready: ["ready", "selected"], .working: ["progress", "dev", "impl", "build", "coding"],
    ]
    let parts = WorkflowDefinition.spelling(of: word).pieces(separatedBy: "-")
    return starts.first { entry in parts.contains { entry.value.contains(where: $0.hasPrefix) } }.map {
      Workflow.standard.first(near: $0.key)
    }
  }

  /// The workflow's type of that name, or else the one that has taken the place of the word's meaning.
  static func type(_ word: String) -> TaskType? {
    let words = Workflow.current.typeWords
    let found =
      words.word(named: WorkflowDefinition.spelling(of: word))
      ?? types[word.folded].flatMap { words.word(stored: $0.rawValue) }
    return found.map { TaskType(word: words.all[$0.position]) }
  }

  /// In "P2-High" or "2 - High priority" the word decides, since teams number from 0 or 1 and in either direction.
  static func priority(_ text: String) -> Priority? {
    if let whole = priorities[text.folded] { return whole }
    let words = text.prefix(100).split { !$0.isLetter && !$0.isNumber }.map { String($0).folded }.filter {
      SheetField.byHeader[$0]?.field != .priority
    }
    let numbers = words.filter { Int($0.removingPrefix("p") ?? $0) != nil }
    let rest = words.filter { !numbers.contains($0) }.joined()
    return priorities[String(rest.drop(while: \.isNumber))]
      ?? (numbers.count == 1 && (rest.isEmpty || numbers[0].hasPrefix("p")) ? priorities[numbers[0]] : nil)
  }

  /// What scripts and people write for no value. Letter case counts, since Nan is a name.
  private static let blanks: Set = [
    "None", "none", "NONE", "(none)", "(None)", "null", "Null", "NULL", "nil", "nan", "NaN", "NaT", "undefined", "[]",
    "{}", "-", "–", "—",
    "n/a", "N/A", "#N/A", "Unassigned", "unassigned", "No milestone", "No Milestone",
  ]

  static func isBlank(_ text: String) -> Bool { text.utf8.count <= 12 && blanks.contains(text) }

  /// Every spelling of a month from its first three letters on, except those that two months share.
  static let months: [String: Int] = {
    var numbers: [String: Set<Int>] = [:]
    for language in Language.all {
      for (index, spellings) in language.months.commaItems.enumerated() {
        for start in spellings.pieces(separatedBy: "|").flatMap(starts) {
          numbers[start, default: []].insert(index + 1)
        }
      }
    }
    return numbers.compactMapValues { $0.count == 1 ? $0.first : nil }
  }()

  /// The words of a date that say nothing about which day it is.
  static let dateWords = Set(Language.all.flatMap(\.dateWords.commaItems).flatMap(starts))

  private static func starts(of word: String) -> [String] {
    let whole = word.folded
    return (min(3, whole.count)...whole.count).map { String(whole.prefix($0)) }
  }

  /// What a Jira status means. Its category decides; its name or resolution can only refine that.
  static func status(_ word: String?, inCategory category: String?, resolution: String?) -> TaskStatus? {
    let named = word.flatMap(status)
    let broad = category.flatMap(status) ?? named
    if broad == .done { return named == .abandoned || resolution.flatMap(status) == .abandoned ? .abandoned : .done }
    return broad == .inProgress && named == .readyForReview ? named : broad
  }
}
