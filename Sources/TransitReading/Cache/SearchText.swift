/// Prepares text for SQLite's tokenizer, which folds case and accents but splits words only at spaces and punctuation.
enum SearchText {
  /// The text with each character of a script that is written without spaces as a word of its own.
  static func indexable(_ text: String) -> String {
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

  /// A query in which each typed word is a quoted prefix, so that no text is taken as syntax. Nil if there is no word.
  static func query(_ text: String) -> String? {
    let phrases = text.split(whereSeparator: \.isWhitespace).prefix(64).map { indexable(String($0.prefix(200))) }
      .filter {
        $0.unicodeScalars.contains {
          $0.properties.isAlphabetic || $0.properties.numericType != nil || $0.value >= 0x1F300
        }
      }
      .map { "\"" + $0.pieces(separatedBy: "\"").joined(separator: " ") + "\"*" }
    return phrases.isEmpty ? nil : phrases.joined(separator: " ")
  }

  /// Letters whose mark is not an accent to Unicode, or not to SQLite, though people leave it out all the same.
  private static let plainForms: [Unicode.Scalar: String] = [
    "ß": "ss", "ø": "o", "Ø": "o", "ł": "l", "Ł": "l", "đ": "d", "Đ": "d", "æ": "ae", "Æ": "ae", "œ": "oe", "Œ": "oe",
    "ı": "i",
    "ё": "е", "Ё": "е", "ά": "α", "έ": "ε", "ή": "η", "ί": "ι", "ό": "ο", "ύ": "υ", "ώ": "ω",
  ]
}
