import TransitCore
import TransitGit

extension RecordID {
  /// The id that the same words give in every clone and release, which is what makes an import repeatable.
  package init(derivedFrom words: [String]) throws {
    let bytes = try translatingErrors { try ObjectID(of: .blob, words.joined(separator: "\n").bytes).bytes }
    func word(_ part: ArraySlice<UInt8>) -> UInt64 { part.reduce(0) { $0 << 8 | UInt64($1) } }
    self.init(high: word(bytes[0..<8]), low: word(bytes[8..<16]), version: 8)
  }
}

extension Project {
  /// The id that every clone gives the first project of a name, so that two which each add it get one.
  package static func derivedID(for name: String) throws -> RecordID {
    try RecordID(derivedFrom: ["project", name.trimmed.lowercased()])
  }
}

extension Milestone {
  /// The same for a project's first milestone of a name.
  package static func derivedID(for name: String, in project: RecordID) throws -> RecordID {
    try RecordID(derivedFrom: ["milestone", project.description, name.trimmed.lowercased()])
  }
}

extension ProjectDirectory {
  /// The id for a new project or milestone. The one that first had its name may have been renamed since.
  package func freeID(from first: RecordID, for kind: StorePath.Kind) throws -> RecordID {
    var id = first
    while record(id) != nil {
      id = try RecordID(derivedFrom: [
        kind == .project ? "project" : kind == .sprint ? "sprint" : "milestone", id.description,
      ])
    }
    return id
  }
}
