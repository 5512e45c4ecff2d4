import TransitCore
import TransitGit

extension RecordID {
  /// The id that the same words give in every clone and release, which is what makes an import repeatable.
  package init(derivedFrom words: [String]) throws {
    let bytes = try translatingErrors { try ObjectID(ofBlob: words.joined(separator: "\n").bytes).bytes }
    func word(_ part: ArraySlice<UInt8>) -> UInt64 { part.reduce(0) { $0 << 8 | UInt64($1) } }
    self.init(high: word(bytes[0..<8]), low: word(bytes[8..<16]), version: 8)
  }
}

extension Project {
  /// The id of a project that Transit adds by itself, for an import or a first task.
  package static func derivedID(for name: String) throws -> RecordID {
    try RecordID(derivedFrom: ["project", name.trimmed.lowercased()])
  }
}
