import Testing
import TransitKit

@Suite struct MergeTests {
  @Test func vectorsMergeAsSpecified() throws {
    let cases = try vectors("merges")
    func record(_ patch: JSON) throws -> AnyRecord? {
      try patch.object.map { patch in
        var object = cases[0]["common"].object ?? JSONObject()
        for member in patch.members { object[member.key] = member.value }
        return .task(try TaskRecord(stored: object))
      }
    }
    for vector in cases.dropFirst() {
      let base = try record(vector["base"])
      let a = try #require(try record(vector["a"]))
      let b = try #require(try record(vector["b"]))
      for (ourName, ours, theirs) in [("a", a, b), ("b", b, a)] {
        let history = MergeHistory { side, part in
          let name = (side == .ours) == (ourName == "a") ? "a" : "b"
          let date = vector["later"].string.map { Timestamp(seconds: $0 == name ? 2 : 1) }
          guard case .field(let field) = part, let written = vector["written"][name].array else {
            return MergeHistory.Origin(.unknown, date: date)
          }
          return MergeHistory.Origin(written.contains(.string(field.name)) ? .own : .shared, date: date)
        }
        let merged = try RecordMerge.merge(base: base, ours: ours, theirs: theirs, history: history)
        #expect(try merged.record == record(vector["merged"]), "\(vector["name"].compactText)")
      }
    }
  }

  @Test func mergingIsIndependentOfDirectionAndLosesNoText() throws {
    var random = Seeded(4)
    for round in 0..<1500 {
      let base = random.task()
      var a = base
      var b = base
      for _ in 0..<random.below(6) { random.change(&a) }
      for _ in 0..<random.below(6) { random.change(&b) }
      let ancestor = round % 5 == 0 ? nil : AnyRecord.task(base)
      let hasDates = round % 2 == 1
      let forth = try RecordMerge.merge(
        base: ancestor, ours: .task(a), theirs: .task(b), history: hasDates ? .favouring(.ours) : .none)
      let back = try RecordMerge.merge(
        base: ancestor, ours: .task(b), theirs: .task(a), history: hasDates ? .favouring(.theirs) : .none)
      #expect(forth.record == back.record, "round \(round)")
      #expect(forth.overrides == back.overrides, "round \(round)")
      let merged = try #require(forth.record.task)
      #expect((merged.completionDate != nil) == merged.status.isTerminal)
      for side in [a, b] {
        for field in ["name", "assignee", "description", "metadata.k", "metadata.git.branch"].map(StoredField.init) {
          let kept = ([field.text(of: merged.stored[field])].compactMap { $0 } + (merged.superseded[field.name] ?? []))
            .flatMap(\.lines)
          let written = Set(field.text(of: side.stored[field])?.lines ?? []).subtracting(
            field.text(of: base.stored[field])?.lines ?? [])
          #expect(written.isSubset(of: kept), "round \(round), \(field.name)")
        }
      }
    }
  }

  @Test func recordsWithDifferentIDsNeverMerge() {
    var random = Seeded(5)
    #expect(
      failure { try RecordMerge.merge(base: nil, ours: .task(random.task()), theirs: .task(random.task())) }?.code
        == .needsGit)
  }
}
