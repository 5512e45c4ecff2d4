import TransitCore

/// What trackers and people call things in one language. Each entry lists words between commas, best first.
///
/// Letter case, accents, spaces and punctuation do not count.
struct Language: Sendable {
  let headers: [SheetField: String]
  let statuses: [TaskStatus: String]
  let types: [TaskType: String]
  let priorities: [Priority: String]
  /// From January, with a bar between the spellings of one month.
  let months: String
  /// Weekdays, and the small words around a date's numbers.
  let dateWords: String

  /// Where two languages have one word, the first decides.
  static let all = [english, french, spanish, german, portuguese, italian, dutch]

  /// The meaning of each word in one part of every language, by its `folded` form.
  static func meanings<Meaning: CaseIterable>(of part: (Language) -> [Meaning: String]) -> [String: Meaning] {
    var meanings: [String: Meaning] = [:]
    for language in all {
      for meaning in Meaning.allCases {
        for word in part(language)[meaning]?.commaItems.map(\.folded) ?? [] where meanings[word] == nil {
          meanings[word] = meaning
        }
      }
    }
    return meanings
  }
}

extension String {
  /// The text in lower case, without accents, spaces or punctuation. Full-width letters become plain ones.
  var folded: String {
    if utf8.allSatisfy({ $0 < .delete }) { return String(bytes: lowercased().utf8.filter(\.isASCIIAlphanumeric)) }
    var result = String.UnicodeScalarView()
    for original in lowercased().unicodeScalars {
      let isWide = (0xFF01...0xFF5E).contains(original.value)
      let scalar = isWide ? Unicode.Scalar(UInt8(original.value - 0xFEE0)) : original
      if let plain = Self.plainLetters[scalar] {
        result.append(contentsOf: plain.unicodeScalars)
      } else if scalar.isASCII ? UInt8(scalar.value).isASCIIAlphanumeric : scalar.carriesMeaning {
        result.append(scalar)
      }
    }
    return String(result)
  }

  private static let plainLetters: [Unicode.Scalar: String] = {
    let accented = [
      "a": "àáâãäåª", "c": "ç", "e": "èéêë", "i": "ìíîï", "n": "ñ", "o": "òóôõöº°", "u": "ùúûü", "y": "ýÿ", "ss": "ß",
      "oe": "œ",
    ]
    let pairs = accented.flatMap { plain, letters in letters.unicodeScalars.map { ($0, plain) } }
    return Dictionary(uniqueKeysWithValues: pairs)
  }()
}

extension Unicode.Scalar {
  /// Letters, digits and ticks do. Accents that follow their letter, and the emoji that adorn a list's name, do not.
  fileprivate var carriesMeaning: Bool {
    if (0x300...0x36F).contains(value) { return false }
    return properties.isAlphabetic || properties.numericType != nil || self == "✓" || self == "✔"
  }
}
