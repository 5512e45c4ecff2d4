import TransitCore

/// An agreed value from which a secret has been taken out. Nothing is kept of the secret, so it is known only by its place.
struct RedactedValue {
  private let text: String

  init(_ agreed: [String]) { text = agreed.joined(separator: "\n") }

  /// Whether a value has had as much taken out.
  func isFollowed(by value: [String]) -> Bool {
    value.joined(separator: "\n").ranges(of: Secret.mark).count >= text.ranges(of: Secret.mark).count
  }

  /// Whether a value is the same, but for part of a word in the place of each mark.
  func isAllThatDiffers(from value: [String]) -> Bool {
    func words(_ text: String) -> [Substring] {
      text.split(omittingEmptySubsequences: false, whereSeparator: \.isWhitespace)
    }
    return words(text).elementsEqual(words(value.joined(separator: "\n"))) { agreed, word in
      let marks = agreed.ranges(of: Secret.mark)
      guard let first = marks.first, let last = marks.last else { return agreed == word }
      return word.hasPrefix(agreed[..<first.lowerBound]) && word.hasSuffix(agreed[last.upperBound...])
    }
  }
}
