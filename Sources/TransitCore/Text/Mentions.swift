/// Finds task numbers in a commit message.
package enum Mentions {
  private static let closingWords = [
    "close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved",
  ]

  /// For `git log --grep`: what a message that closes a task has in it.
  package static let closingPattern = "(clos|fix|resolv)[a-z]*[^a-z]+T-[0-9]"

  /// Each `T-42`, and whether the message closes it: `Fixes T-42`, or `Closes T-1, T-2 and T-3`.
  package static func all(in message: String) -> [(number: Int, closes: Bool)] {
    var found: [(number: Int, closes: Bool)] = []
    for line in message.lowercased().lines {
      var isClosing = false
      for word in line.utf8.split(whereSeparator: { !$0.isASCIIAlphanumeric && $0 != .hyphen }).map({
        String(bytes: $0)
      }) {
        // A branch name such as "agent/t-42-login" mentions the task too.
        let parts = word.pieces(separatedBy: "-")
        let numbers = zip(parts, parts.dropFirst()).compactMap { $0 == "t" ? Int($1) : nil }
        found += numbers.map { ($0, isClosing && parts.count == 2) }
        isClosing = closingWords.contains(word) || (isClosing && (word == "and" || !numbers.isEmpty))
      }
    }
    return found
  }
}
