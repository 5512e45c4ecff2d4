import TransitCore
import TransitGit

/// The versions of one record on one side of a merge, and which commit gave each part of it its value.
final class Lineage {
  typealias Part = MergeHistory.Part

  private struct Version {
    let fields: JSONObject?
    /// Nil for a version that both sides have.
    var node: CommitGraph.Node?
    var parents: [Int] = []
  }

  /// The write behind a part's value in one version.
  private struct Write {
    var standing = MergeHistory.Standing.shared
    var date: Timestamp?
    /// The version that the write changed; nil if it changed none, or merged several.
    var replaced: Int?
    var addedRecord = false
  }

  private let id: RecordID
  private let paths: [String]
  private let graph: CommitGraph
  private let landings: [ObjectID: Landing]
  private let reader: StoreObjects
  /// Parents first.
  private var versions: [Version] = []
  private var positions: [ObjectID: Int] = [:]
  private var knownWrites: [Part: [Write]] = [:]

  /// - Parameters:
  ///   - id: The record.
  ///   - paths: The names that its file has had.
  ///   - side: The side whose commits to follow.
  ///   - graph: The commits.
  ///   - landings: Each landing, under each of its commits and recommits, and under its carrier.
  ///   - reader: The objects.
  init(
    of id: RecordID, at paths: [String], on side: MergeHistory.Side, in graph: CommitGraph,
    landings: [ObjectID: Landing], reader: StoreObjects
  ) throws {
    self.id = id
    self.paths = paths
    self.graph = graph
    self.landings = landings
    self.reader = reader
    for node in graph[side].nodes {
      let parents = try node.parents.map(position(of:))
      let isTouched = paths.contains { node.files[$0] != nil }
      if let first = parents.first, !isTouched, parents.allSatisfy({ $0 == first }) {
        positions[node.id] = first
        continue
      }
      // While a file is damaged, or under a name that is not known, its fields stay as they were.
      let fields = try fields(inCommit: node.id) ?? parents.first.flatMap { versions[$0].fields }
      positions[node.id] = versions.count
      versions.append(Version(fields: fields, node: node, parents: parents))
    }
  }

  /// The write behind a part's value in a commit. It counts as shared if `other` has that very write.
  func origin(of part: Part, in commit: ObjectID, facing other: Lineage) throws -> MergeHistory.Origin {
    let position = try position(of: commit)
    let writes = try writes(of: part)
    let write = writes[position]
    var origin = MergeHistory.Origin(write.standing, date: write.date)
    guard write.standing == .own else { return origin }

    // A status change is told by its date, and a record that both sides imported starts out the same on both.
    let value = part.value(in: versions[position].fields)
    if part == .status, other.versions.contains(where: { part.value(in: $0.fields) == value }) {
      origin.standing = .shared
    } else if write.addedRecord, other.firstVersions.contains(where: { part.value(in: $0) == value }) {
      origin.standing = .shared
    } else if let replaced = write.replaced {
      let earlier = sequence(first: replaced) { writes[$0].standing == .own ? writes[$0].replaced : nil }
      origin.earlierValues = earlier.reversed().map { part.value(in: versions[$0].fields) }
    }
    return origin
  }

  private var firstVersions: [JSONObject] { versions.filter(addsRecord).compactMap(\.fields) }

  private func addsRecord(_ version: Version) -> Bool {
    version.node != nil && version.parents.allSatisfy { versions[$0].fields == nil }
  }

  private func position(of commit: ObjectID) throws -> Int {
    if let known = positions[commit] { return known }
    positions[commit] = versions.count
    versions.append(Version(fields: try fields(inCommit: commit)))
    knownWrites = [:]
    return versions.count - 1
  }

  private func fields(inCommit commit: ObjectID?) throws -> JSONObject? {
    guard let record = try reader.record(id, at: paths, inCommit: commit) else { return nil }
    var fields = record.record.stored
    // An upgrade moves some of a user's own keys into metadata, and their history must go with them.
    if let task = record.task, !task.misfits.isEmpty {
      fields["metadata"] = task.conformed(to: StoreFormat.version).stored["metadata"]
    }
    return fields
  }

  private func writes(of part: Part) throws -> [Write] {
    if let known = knownWrites[part] { return known }
    let values = versions.map { part.value(in: $0.fields) }
    var writes: [Write] = []
    for (version, value) in zip(versions, values) {
      guard let node = version.node, value != nil || !version.parents.isEmpty else {
        writes.append(Write())
        continue
      }
      let inherited = version.parents.filter { values[$0] == value }.map { writes[$0] }
      if !inherited.isEmpty {
        writes.append(try leading(among: inherited, of: part, with: value, at: node))
        continue
      }
      // A value that a merge put together is as old as the later of its parts.
      let mergedDate = node.isMerge ? version.parents.compactMap { writes[$0].date }.max() : nil
      writes.append(
        Write(
          standing: try standing(of: node.id, giving: part, value),
          date: mergedDate ?? Timestamp(seconds: node.entry.author.seconds),
          replaced: node.isMerge ? nil : version.parents.first, addedRecord: addsRecord(version)))
    }
    knownWrites[part] = writes
    return writes
  }

  /// The write that stands for all the parents of a commit that have the same value.
  private func leading(among writes: [Write], of part: Part, with value: JSON?, at node: CommitGraph.Node) throws
    -> Write
  {
    let own = writes.filter { $0.standing == .own }.max { $0.date?.milliseconds ?? 0 < $1.date?.milliseconds ?? 0 }
    guard let own else { return writes[0] }
    guard let seen = writes.first(where: { $0.standing != .own }) else { return own }
    // Either one parent changed the value and changed it back, or both wrote it, which counts as one write.
    let wasChangedBack = try part.value(in: fields(inCommit: graph.mergeBase(under: node))) == value
    return wasChangedBack ? own : seen
  }

  private func standing(of commit: ObjectID, giving part: Part, _ value: JSON?) throws -> MergeHistory.Standing {
    guard let landing = landings[commit] else { return .own }
    if !landing.commits.contains(commit), try part.value(in: fields(inCommit: landing.last)) != value { return .own }
    return landing.standing(of: part, at: paths)
  }
}
