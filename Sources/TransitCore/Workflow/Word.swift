/// A status, a type or a priority, with what a workflow makes of it.
package final class Word: Sendable, Hashable {
  package enum Standing: Sendable {
    /// The workflow has it, or has a word that took its place.
    case known
    /// A file has it, and it counts as the field's default.
    case unknown
    /// A person or a program has given it, and no workflow has been asked yet.
    case given(strictly: Bool)
    /// It stands for the first status of its category.
    case first
  }

  /// As a file spells it.
  package let stored: String
  /// What the workflow calls it today.
  package let name: String
  package let standing: Standing
  /// Its place among the workflow's words.
  package let position: Int
  package let category: StatusCategory
  /// The place of a status's column.
  package let column: Int

  init(
    _ name: String, _ standing: Standing = .known, position: Int = 0, category: StatusCategory = .backlog,
    column: Int = 0
  ) {
    (stored, self.name, self.standing) = (name, name, standing)
    (self.position, self.category, self.column) = (position, category, column)
  }

  /// A spelling that counts as another word, or with nil as no value.
  init(_ stored: String, countingAs word: Word?, _ standing: Standing = .known) {
    (self.stored, name, self.standing) = (stored, word?.name ?? "", standing)
    (position, category, column) = (word?.position ?? 0, word?.category ?? .backlog, word?.column ?? 0)
  }

  package var isUnknown: Bool { if case .unknown = standing { true } else { false } }
  var isPlaceholder: Bool { if case .first = standing { true } else { false } }

  package static func == (a: Word, b: Word) -> Bool { a === b || a.stored == b.stored }
  package func hash(into hasher: inout Hasher) { hasher.combine(stored) }
}

/// The words that one field takes.
package struct WordList: Sendable {
  package let all: [Word]
  /// What a file has if it says nothing.
  package let usual: Word?
  private let noun: String
  private let errorCode: TransitError.Code
  /// They include the words that have been replaced.
  private var spellings: [String: Word] = [:]

  /// - Parameters:
  ///   - all: The words.
  ///   - usual: The default.
  ///   - former: The word that has taken the place of each earlier one.
  ///   - noun: What a message calls one.
  ///   - errorCode: The code for a word that is not among them.
  init(_ all: [Word], usual: Word?, former: [String: Word] = [:], noun: String, errorCode: TransitError.Code) {
    (self.all, self.usual, self.noun, self.errorCode) = (all, usual, noun, errorCode)
    for word in former.map({ Word($0.key, countingAs: $0.value) }) + all { spellings[word.stored] = word }
  }

  package var names: [String] { all.map(\.name) }

  /// The word that a file means by a text, in any letter case; nil if it has never been one.
  package func word(stored text: String) -> Word? {
    if let word = spellings[text] { return word }
    let key = text.looseKey
    return all.first { $0.name.looseKey == key }
      ?? spellings.values.filter { $0.stored.looseKey == key }.min { $0.stored < $1.stored }
  }

  func word(spelled text: String) -> Word? { spellings[text] }

  /// The same, where a text that has never been one counts as the default.
  package func reading(_ text: String) -> Word { word(stored: text) ?? Word(text, countingAs: usual, .unknown) }

  /// One of today's words, in any letter case and with spaces or underscores for hyphens.
  package func word(named text: String) -> Word? { word(stored: text).flatMap { $0.stored == $0.name ? $0 : nil } }

  package func word(parsing text: String, strictly: Bool = false) throws(TransitError) -> Word {
    if let word = word(named: text), !strictly || word.name == text { return word }
    let successor = word(stored: text).flatMap { $0.stored == $0.name ? nil : " Did you mean \($0.name.quoted)?" }
    let suggestion = successor ?? Suggestion.sentence(for: text, among: names)
    throw TransitError(
      errorCode, "\(text.quoted) is not a \(noun).\(suggestion) Expected one of: \(names.joined(separator: ", ")).")
  }

  /// The word that was meant by one that may come from anywhere.
  package func word(for given: Word) throws(TransitError) -> Word {
    guard case .given(let strictly) = given.standing else { return try word(parsing: given.name) }
    return try word(parsing: given.name, strictly: strictly)
  }
}
