import Testing
import TransitCore

@testable import TransitTestSupport

@Suite struct MergeTests {
  @Test func vectorsMergeAsSpecified() throws {
    #expect(try MergeVectors.check(.array(vectors("merges"))) > 50)
  }

  @Test func theJoinIsCommutativeAssociativeAndIdempotent() throws {
    for seed in 1...60 { try JoinLaws.check(seed: seed) }
  }

  @Test func everyWayOfExchangingATaskKeepsToTheModel() throws {
    for seed in 1...15 { try MergeSimulation.run(seed: seed) }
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
      if round % 2 == 1 {
        a = a.stamped(since: base, at: WriteMoment(time: Timestamp(seconds: 1), nonce: 1))
        b = b.stamped(since: base, at: WriteMoment(time: Timestamp(seconds: 2), nonce: 2))
      }
      let forth = try RecordMerge.merge(base: ancestor, ours: .task(a), theirs: .task(b))
      let back = try RecordMerge.merge(base: ancestor, ours: .task(b), theirs: .task(a))
      #expect(forth.record.file == back.record.file, "round \(round)")
      let merged = try #require(forth.task)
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
