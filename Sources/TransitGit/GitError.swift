import TransitSystem

/// A failure of libgit2 or of the git executable.
package struct GitError: Error, CustomStringConvertible {
  package enum Kind: Sendable {
    /// Another process holds the lock of a ref.
    case locked
    /// Uncommitted work is in the way.
    case dirty
    case other
  }

  package let kind: Kind
  /// What was tried, as a verb phrase: "read object 3fa85f6".
  package let action: String
  package let message: String

  package init(_ action: String, _ message: String, kind: Kind = .other) {
    self.kind = kind
    self.action = action
    self.message = Self.tidy(message)
  }

  /// The failure of a git that ran out of space; nil for any other.
  init?(ifDiskIsFull result: Subprocess.Result, trying action: String) {
    let causes = ["No space left on device", "File too large", "Disk quota exceeded"]
    let ownLines = result.errorText.split(whereSeparator: \.isNewline).filter { !$0.hasPrefix("remote:") }
    // A checkout does not say why it could not write a file that it has just created.
    let unwritten = ownLines.first { $0.hasPrefix("error: unable to write file") }.map(String.init)
    let named = causes.first { cause in ownLines.contains { $0.contains(cause) } } ?? unwritten
    let wasStopped = result.status == 128 + SIGXFSZ || ownLines.contains { $0.hasSuffix("died of signal \(SIGXFSZ)") }
    guard let cause = named ?? (wasStopped ? "File too large" : nil) else { return nil }
    self.init(action, "\(cause). Free some disk space and try again.")
  }

  package var description: String { "Git could not \(action): \(message)" }

  /// Git's message on one line, without progress meters, advice, control characters or the credentials in a URL.
  package static func tidy(_ message: String) -> String {
    let noise = [
      "hint:", "Enumerating objects", "Counting objects", "Compressing objects", "Writing objects", "Total ",
      "Delta compression", "Receiving objects", "Resolving deltas", "Unpacking objects", "error: failed to push",
      "Please make sure you have", "and the repository exists",
    ]
    let lines = message.split(whereSeparator: \.isNewline).compactMap { line -> String? in
      let words = line.split(whereSeparator: { $0 == " " || $0 == "\t" }).drop { $0 == "remote:" }
      let text = words.joined(separator: " ")
      guard !text.isEmpty, !noise.contains(where: text.hasPrefix) else { return nil }
      return words.drop { $0 == "fatal:" || $0 == "error:" }.map(redacted).joined(separator: " ")
    }
    let scalars = lines.joined(separator: " ").unicodeScalars.filter { $0.properties.generalCategory != .control }
    return String(String(scalars).prefix(1500))
  }

  /// A word without the user, password and query of a URL in it.
  package static func redacted(_ word: some StringProtocol) -> String {
    let word = String(word)
    guard let scheme = word.firstRange(of: "://") else { return word }
    var rest = word[scheme.upperBound...]
    if let at = rest.lastIndex(of: "@") { rest = rest[rest.index(after: at)...] }
    return String(word[..<scheme.upperBound] + rest.prefix { $0 != "?" })
  }
}
