/// The copies of a record that one file holds where it repeats a field with a stamp.
///
/// Git's merge of lines can keep both of two blocks that were added at one place, as when two branches have upgraded a
/// task and edited it. So does a person who settles a conflict by keeping both sides. Their order says nothing.
struct RepeatedFields {
  /// Each copy is read as a whole record, so this bounds the time that a file takes.
  static let limit = 16

  /// One key of the record or of its metadata.
  private struct Line {
    let field: StoredField
    let key: String
    let isStamp: Bool
    /// Whether it is the stamp that a removed key of the metadata leaves.
    var isRemoval = false
  }

  private let members: [JSONObject.Member]
  private let isTask: Bool

  init(in members: [JSONObject.Member], isTask: Bool) {
    self.members = members
    self.isTask = isTask
  }

  /// One copy for each time that such a field appears. There are none if no field with a stamp is repeated.
  func copies() throws(ParseError) -> [[JSONObject.Member]] {
    var lines: [StoredField: [Line]] = [:]
    _ = members { line in
      lines[line.field, default: []].append(line)
      return true
    }
    let repeated = lines.filter { $1.contains(where: \.isStamp) && Set($1.map(\.key)).count < $1.count }
      .mapValues(Self.appearances)
    let count = repeated.values.map(\.count).max() ?? 0
    guard count <= Self.limit else {
      let name = repeated.filter { $1.count == count }.map(\.key.name).min() ?? ""
      throw ParseError(line: 1, "\(name.quoted) occurs more than \(Self.limit) times; keep one")
    }
    return (0..<count).map { copy in
      var next: [StoredField: Int] = [:]
      return members { line in
        guard let appearances = repeated[line.field] else { return true }
        defer { next[line.field, default: 0] += 1 }
        return appearances[min(copy, appearances.count - 1)][line.key] == next[line.field, default: 0]
      }
    }
  }

  /// For each time that a field appears, the position of each of its keys among the field's lines.
  ///
  /// A value comes before its stamp. Where both sides have the same lines of a value, git keeps them once, so an appearance
  /// that lacks one takes the nearest above it, or else the first.
  private static func appearances(of lines: [Line]) -> [[String: Int]] {
    var appearances: [[String: Int]] = []
    for (position, line) in lines.enumerated() {
      let last = appearances.last
      let isAfterStamp = !line.isStamp && last?.values.contains { lines[$0].isStamp } == true
      if last == nil || last?[line.key] != nil || isAfterStamp { appearances.append([:]) }
      appearances[appearances.count - 1][line.key] = position
    }
    var values = Dictionary(lines.indices.filter { !lines[$0].isStamp }.map { (lines[$0].key, $0) }) { first, _ in first
    }
    return appearances.map { own in
      values.merge(own.filter { !lines[$1].isStamp }) { $1 }
      return own.values.contains { lines[$0].isRemoval } ? own : own.merging(values) { own, _ in own }
    }
  }

  /// The record's keys and those of its metadata, without some. They are asked about in the order of the file.
  private func members(keeping isKept: (Line) -> Bool) -> [JSONObject.Member] {
    members.compactMap { member in
      if isTask, member.key == TaskField.metadata.key, let pairs = member.value.object?.members {
        var kept = member
        kept.value = .object(JSONObject(pairs.filter { isKept(Self.line(ofPair: $0)) }))
        return kept
      }
      let key = Stamps.field(ofKey: member.key)
      let field = isTask && RecordFields.statusKeys.contains(key) ? "status" : key
      return isKept(Line(field: .key(field), key: member.key, isStamp: key != member.key)) ? member : nil
    }
  }

  /// In metadata only an array is a stamp, whatever its key is called.
  private static func line(ofPair pair: JSONObject.Member) -> Line {
    let key = pair.value.array == nil ? pair.key : Stamps.field(ofKey: pair.key)
    let stamp = pair.value.array?.first?.string?.pieces(separatedBy: "#").first.flatMap { Stamp(spelled: $0.trimmed) }
    return Line(
      field: .metadata(key), key: pair.key, isStamp: key != pair.key, isRemoval: stamp?.digest == Tag(of: nil as JSON?))
  }
}

extension StoredRecord {
  /// Reads a record, as the merge of its copies if the file has several.
  package init(joining reader: inout RecordReader) throws(ParseError) {
    try self.init(reading: &reader)
    guard !stamps.isEmpty, !reader.repeats.isEmpty, !reader.allowsStrays else { return }
    let copies = try RepeatedFields(in: reader.all, isTask: self is TaskRecord).copies().map {
      copy throws(ParseError) in
      var copyReader = RecordReader(JSONObject(copy), isInFileOrder: reader.isInFileOrder)
      return try Self(reading: &copyReader)
    }
    guard !copies.isEmpty else { return }
    guard var joined = (try? AnyRecord.joining(copies.compactMap { AnyRecord($0) }))?.record as? Self else {
      throw ParseError(line: reader.repeats.first?.line ?? 1, "the values of a repeated key do not merge; keep one")
    }
    joined.layout = layout
    self = joined
  }
}
