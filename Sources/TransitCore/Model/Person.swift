/// Someone, with the names by which others may mean them.
package struct Person: Sendable {
  package let name: String
  private let email: String?
  /// In lower case.
  private let callNames: [String]

  /// - Parameters:
  ///   - name: What their comments and claims say.
  ///   - email: That of their commits; nil for an actor that shares one with others.
  package init(_ name: String, email: String?) {
    self.name = name
    self.email = email?.lowercased()
    let words = name.lowercased().split(separator: " ").map(String.init)
    let joined = [" ", "", "-", ".", "_"].map { words.joined(separator: $0) }
    callNames = (joined + [words.first, self.email, self.email?.cut(at: "@")?.before].compactMap { $0 }).sortedSet
  }

  /// Whether a comment's author or a commit's actor is this person.
  package func isNamed(_ other: String) -> Bool { other.lowercased() == name.lowercased() }

  /// Whether they made a commit.
  package func made(commitBy author: String, at address: String, as actor: String?) -> Bool {
    actor.map(isNamed) ?? (isNamed(author) || address.lowercased() == email)
  }

  /// Whether an assignee means them.
  package func isMeant(by assignee: String?) -> Bool {
    assignee.map { callNames.contains($0.removingPrefix("@")?.lowercased() ?? $0.lowercased()) } ?? false
  }

  /// The first line of a text that mentions them. An address is no mention, and `@ann-marie` is none of Ann.
  package func mention(in text: String?) -> String? {
    guard let text, text.utf8.contains(UInt8(ascii: "@")) else { return nil }
    func isOfWord(_ character: Character?) -> Bool { character.map { $0.isLetter || $0.isNumber } ?? false }
    return text.lines.first { original in
      let line = original.lowercased()
      return line.indices.contains { sign in
        guard line[sign] == "@", !isOfWord(line[..<sign].last), case let rest = line[sign...].dropFirst() else {
          return false
        }
        return callNames.contains { name in
          guard rest.hasPrefix(name), case let after = rest.dropFirst(name.count) else { return false }
          return !isOfWord(after.first)
            && !(after.first.map("-._/@".contains) == true && isOfWord(after.dropFirst().first))
        }
      }
    }
  }
}
