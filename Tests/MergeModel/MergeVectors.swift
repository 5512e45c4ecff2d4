import TransitCore

/// Runs the specification's cases of merging.
package enum MergeVectors {
  /// Returns how many there are. The first item holds the keys that every record starts from.
  package static func check(_ vectors: JSON) throws -> Int {
    let items = vectors.array ?? []
    guard let common = items.first?["common"].object else { throw Failure(description: "There are no vectors.") }
    func record(_ patch: JSON) throws -> AnyRecord? {
      try patch.object.map {
        .task(try TaskRecord(stored: JSONObject(common.members.filter { patch.object?[$0.key] == nil } + $0.members)))
      }
    }
    for vector in items.dropFirst() {
      func expect(_ result: AnyRecord?, toBe key: String) throws {
        guard try result == nil || result?.record.file != record(vector[key])?.record.file else { return }
        throw Failure(description: "\(vector["name"].compactText) gives\n\(String(bytes: result?.record.file ?? []))")
      }
      let base = try record(vector["base"])
      if let time = vector["time"].string.flatMap({ Timestamp($0) }), let base {
        let edited = try record(vector["edited"])?.stamped(since: base, at: WriteMoment(time: time, nonce: 0))
        try expect(edited, toBe: "written")
        continue
      }
      let sides = try [record(vector["a"]), record(vector["b"])].compactMap { $0 }
      for (ours, theirs) in [(sides[0], sides[1]), (sides[1], sides[0])] {
        try expect(RecordMerge.merge(base: base, ours: ours, theirs: theirs), toBe: "merged")
      }
    }
    return items.count - 1
  }
}
