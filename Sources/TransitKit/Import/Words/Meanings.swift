import TransitCore

/// What other trackers' words, and people's, mean here.
enum Meanings {
  private static let statuses = Language.meanings(of: \.statuses).merging(own()) { $1 }
  private static let types = Language.meanings(of: \.types).merging(own()) { $1 }
  private static let priorities = Language.meanings(of: \.priorities).merging(own()) { $1 }

  private static func own<Word: Vocabulary>() -> [String: Word] {
    Dictionary(uniqueKeysWithValues: Word.allCases.map { ($0.rawValue.folded, $0) })
  }

  /// These emoji only adorn a word, but mean done when they stand alone.
  private static let ticks: Set<Unicode.Scalar> = ["✅", "☑"]

  static func status(_ word: String) -> TaskStatus? {
    let key = word.folded
    return key.isEmpty && word.unicodeScalars.contains(where: ticks.contains) ? .done : statuses[key]
  }

  static func type(_ word: String) -> TaskType? { types[word.folded] }

  /// A priority can follow its number, as in "2 - High".
  static func priority(_ word: String) -> Priority? {
    priorities[word.folded] ?? priorities[String(word.folded.drop(while: \.isNumber))]
  }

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
