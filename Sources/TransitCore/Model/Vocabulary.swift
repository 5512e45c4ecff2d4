/// How urgent a task is. The cases run from most to least urgent.
public enum Priority: String, CaseIterable, Sendable, Codable {
  /// Before the others.
  case high
  /// In its turn.
  case medium
  /// When there is time.
  case low
}

/// A closed set of words, read strictly by programs and leniently from people.
package protocol Vocabulary: CaseIterable, RawRepresentable<String>, Equatable, Sendable {
  static var noun: String { get }
  static var errorCode: TransitError.Code { get }
}

extension Vocabulary {
  package static var words: [String] { allCases.map(\.rawValue) }

  /// Reads a word in any letter case, with spaces or underscores for hyphens.
  package init?(loosely text: String) {
    guard let match = Self(rawValue: text) ?? Self.allCases.first(where: { $0.rawValue.looseKey == text.looseKey })
    else { return nil }
    self = match
  }

  package init(parsing text: String, strictly: Bool = false) throws(TransitError) {
    guard let match = strictly ? Self(rawValue: text) : Self(loosely: text) else {
      let suggestion = Suggestion.sentence(for: text, among: Self.words)
      let expected = Self.words.joined(separator: ", ")
      throw TransitError(
        Self.errorCode, "\(text.quoted) is not a \(Self.noun).\(suggestion) Expected one of: \(expected).")
    }
    self = match
  }
}

extension Priority: FieldWord, Vocabulary {
  package static let ranked = allCases
  static let wordList = WordList(
    ranked.enumerated().map { Word($1.rawValue, position: $0) }, usual: nil, noun: noun, errorCode: errorCode)

  package init?(word: Word) {
    guard !word.isUnknown else { return nil }
    self = Self.ranked[word.position]
  }

  package var word: Word { Self.wordList.all[rank] }
  package var rank: Int { self == .high ? 0 : self == .medium ? 1 : 2 }

  package static var noun: String { "priority" }
  package static var errorCode: TransitError.Code { .invalidInput }
}

extension Priority? {
  /// The position from most urgent to least; no priority comes last.
  package var rank: Int { self?.rank ?? Priority.ranked.count }
}
