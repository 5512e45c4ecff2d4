import TransitCore

/// Prepares text for SQLite's tokenizer, which folds case and accents but splits words only at spaces and punctuation.
enum SearchText {
  /// The text with each character of a script that is written without spaces as a word of its own.
  static func indexable(_ original: String) -> String {
    let text = spellingOutSigns(in: original)
    guard !text.utf8.allSatisfy({ $0 < 128 && $0 != 0 }) else { return text }
    var result = String.UnicodeScalarView()
    for scalar in text.unicodeScalars {
      switch scalar.value {
      case 0: result.append(" ")
      case 0xE00...0xEFF, 0x3040...0x30FF, 0x3400...0x9FFF, 0xAC00...0xD7AF, 0xF900...0xFAFF, 0xFF66...0xFF9F,
        0x1F300...0x1FAFF,
        0x20000...0x3FFFF:
        result.append(contentsOf: [" ", scalar, " "])
      default: result.append(contentsOf: (plainForms[scalar] ?? String(scalar)).unicodeScalars)
      }
    }
    return String(result)
  }

  /// A query in which each typed word is quoted, so that no text is taken as syntax. Nil if there is no word.
  ///
  /// - Parameters:
  ///   - text: What was typed.
  ///   - asPhrase: Whether the words must be whole, and stand together in this order.
  static func query(_ text: String, asPhrase: Bool = false) -> String? {
    let words = text.split(whereSeparator: \.isWhitespace).prefix(64).map { String($0.prefix(200)) }
    let phrases = (asPhrase ? [words.joined(separator: " ")] : words).filter {
      $0.unicodeScalars.contains(where: isOfWord)
    }.map { phrase in
      let quoted = "\"" + indexable(phrase).pieces(separatedBy: "\"").joined(separator: " ") + "\""
      return asPhrase || isWhole(phrase) ? quoted : quoted + "*"
    }
    return phrases.isEmpty ? nil : phrases.joined(separator: " ")
  }

  private static func isOfWord(_ scalar: Unicode.Scalar) -> Bool {
    scalar.properties.isAlphabetic || scalar.properties.numericType != nil || scalar.value >= 0x1F300
  }

  /// A word that ends in a sign has ended, and T-1 is not the start of T-12.
  private static func isWhole(_ word: String) -> Bool {
    if let last = word.utf8.last, last < 128, !last.isASCIIAlphanumeric { return last != UInt8(ascii: "*") }
    return Workflow.current.number(in: word) != nil
  }

  /// The tokenizer drops signs, which would make C, C++ and C# one word.
  private static func spellingOutSigns(in text: String) -> String {
    let plus = UInt8(ascii: "+")
    let sharp = UInt8(ascii: "#")
    guard text.utf8.contains(where: { $0 == plus || $0 == sharp }) else { return text }
    var result: [UInt8] = []
    var rest = text.bytes[...]
    while let byte = rest.popFirst() {
      let followsWord = result.last?.isASCIIAlphanumeric == true
      if followsWord, byte == plus, rest.first == plus {
        rest.removeFirst()
        result += "plusplus ".bytes
      } else if followsWord, byte == sharp, rest.first?.isASCIIAlphanumeric != true {
        result += "sharp".bytes
      } else {
        result.append(byte)
      }
    }
    return String(bytes: result)
  }

  /// Letters whose mark is not an accent to Unicode, or not to SQLite, though people leave it out all the same.
  private static let plainForms: [Unicode.Scalar: String] = [
    "ß": "ss", "ø": "o", "Ø": "o", "ł": "l", "Ł": "l", "đ": "d", "Đ": "d", "æ": "ae", "Æ": "ae", "œ": "oe", "Œ": "oe",
    "ı": "i",
    "ё": "е", "Ё": "е", "ά": "α", "έ": "ε", "ή": "η", "ί": "ι", "ό": "ο", "ύ": "υ", "ώ": "ω",
  ]
}
