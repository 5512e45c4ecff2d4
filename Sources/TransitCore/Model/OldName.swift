/// What another tracker called an imported task, such as `BACK-222`. Old names are compared in lower case.
package enum OldName {
  /// The metadata that marks a task whose source has since given its id to another.
  package static let reusedKey = "import.reused id"

  /// Whether a word has the shape of one: it has a hyphen, or a digit among letters or full stops.
  package static func hasShape(_ word: String) -> Bool {
    let bytes = word.utf8
    guard bytes.count <= 100, bytes.first?.isASCIIAlphanumeric == true, bytes.last?.isASCIIAlphanumeric == true,
      bytes.allSatisfy(isOfName)
    else { return false }
    return bytes.contains(.hyphen) || (bytes.contains(where: \.isDigit) && !bytes.allSatisfy(\.isDigit))
  }

  static func isOfName(_ byte: UInt8) -> Bool {
    byte.isASCIIAlphanumeric || byte == .hyphen || byte == .period || byte == .underscore
  }

  /// Whether a word would be read as an old name, and not as a number or an id.
  fileprivate static func isUsable(_ word: String) -> Bool {
    guard hasShape(word), case .oldName? = (try? TaskReference(parsing: word))?.given else { return false }
    return true
  }
}

extension TaskRecord {
  /// Its id at the source. One that could be something else, as GitHub's 12 could, follows the source: `github-12`.
  package var oldNames: [String] {
    let metadata = metadata
    guard let id = metadata[ImportKeys.id]?.lowercased(), metadata[OldName.reusedKey] == nil else { return [] }
    let plain = OldName.isUsable(id) ? [id] : []
    guard plain.isEmpty || !id.utf8.contains(.hyphen), let source = metadata[ImportKeys.source] else { return plain }
    return plain + [source + "-" + id].filter(OldName.isUsable)
  }
}
