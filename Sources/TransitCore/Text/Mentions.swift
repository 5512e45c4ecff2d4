/// Finds task numbers and old names in a commit message.
package enum Mentions {
  package typealias Mention = (task: TaskReference, closes: Bool)

  private static let closingWords = [
    "close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved",
  ]
  /// The most hyphenated parts that an old name is looked for in.
  private static let longestName = 8

  /// For `git log --grep`: what a message that closes a task has in it.
  package static func closingPattern(withOldNames names: some Sequence<String>) -> String {
    "(clos|fix|resolv)[a-z]*[^a-z]+" + pattern(withOldNames: names)
  }

  /// Each `T-42` or old name, and whether the message closes it: `Fixes T-42`, or `Closes T-1, BACK-2 and T-3`.
  ///
  /// - Parameters:
  ///   - message: A commit's message.
  ///   - isOldName: Whether a word in lower case is an old name. It is asked only about words with a hyphen.
  package static func all(in message: String, isOldName: (String) -> Bool = { _ in false }) -> [Mention] {
    let workflow = Workflow.current
    let prefixes = workflow.prefixes
    func isOld(_ word: String) -> Bool { workflow.number(in: word) == nil && isOldName(word) }
    var found: [Mention] = []
    for line in message.lowercased().lines {
      var isClosing = false
      let canClose = !CommitText.isQuotingRevert(line)
      for phrase in words(in: line, madeOf: OldName.isOfName) {
        let whole = withoutFullStops(phrase)
        if whole.utf8.contains(.hyphen), isOld(whole) {
          found.append((.oldName(whole), isClosing))
          found += namesWithin(whole).filter { $0 != whole && isOld($0) }.map { (.oldName($0), false) }
          continue
        }
        // A branch name such as "agent/t-42-login" mentions the task too.
        found += namesWithin(whole).filter(isOld).map { (.oldName($0), false) }
        for word in words(in: phrase, madeOf: { $0.isASCIIAlphanumeric || $0 == .hyphen }) {
          let parts = word.pieces(separatedBy: "-")
          let numbers = zip(parts, parts.dropFirst()).compactMap { prefixes.contains($0) ? Int($1) : nil }
          found += numbers.map { (.number($0), isClosing && parts.count == 2) }
          isClosing = (canClose && closingWords.contains(word)) || (isClosing && (word == "and" || !numbers.isEmpty))
        }
      }
    }
    return found
  }

  /// A POSIX extended regular expression that any mention of a number, or of one of some old names, matches.
  package static func pattern(withOldNames names: some Sequence<String>) -> String {
    let mostPrefixes = 50
    let prefixes = names.compactMap { $0.cut(at: "-")?.before }.sortedSet
    guard prefixes.count <= mostPrefixes else { return "([a-z0-9_.]+-[a-z0-9])" }
    return "(" + (Workflow.current.prefixes.map { $0 + "-[0-9]" } + prefixes.map { $0 + "-" }).joined(separator: "|")
      + ")"
  }

  private static func words(in text: String, madeOf isOfWord: (UInt8) -> Bool) -> [String] {
    text.utf8.split { !isOfWord($0) }.map { String(bytes: $0) }
  }

  private static func withoutFullStops(_ phrase: String) -> String {
    var bytes = phrase.bytes[...]
    while bytes.first?.isASCIIAlphanumeric == false { bytes.removeFirst() }
    while bytes.last?.isASCIIAlphanumeric == false { bytes.removeLast() }
    return String(bytes: bytes)
  }

  /// Each run of two or more of a word's hyphenated parts.
  private static func namesWithin(_ word: String) -> [String] {
    let parts = word.pieces(separatedBy: "-")
    return parts.indices.flatMap { start in
      parts.indices.dropFirst(start + 1).prefix(longestName - 1).map { parts[start...$0].joined(separator: "-") }
    }
  }
}
