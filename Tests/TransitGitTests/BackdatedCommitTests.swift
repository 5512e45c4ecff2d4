import Testing
import TransitKit

@testable import TransitGit
@testable import TransitTestSupport

/// Histories in which commits are dated before their parents, where git's own list of a range holds too much.
@Suite struct BackdatedCommitTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test func aSharedEditIsNotMergedAgain() throws {
    try b.at(100).sh("transit edit 1 --type chore && git switch -qc side")
    try b.at(110).sh("transit edit 1 --name theirs && git switch -q main")
    try b.commitBackdatedCode()
    try b.sh("git push -q")
    try a.sh("git pull -q")
    try b.sh("git merge -q --no-edit side && git push -q")

    try a.at(50).sh("transit edit 1 --type bug && transit sync")
    #expect(try a.task(1).type == .bug)
    #expect(try a.task(1).name == "theirs")
    #expect(try a.task(1).superseded.isEmpty)
  }

  @Test func aRemoteThatOnlyGrewIsNotCalledRewritten() throws {
    try b.commitBackdatedCode()
    try b.sh("git push -q")

    try a.at(10).sh("transit edit 1 --label ours && transit sync")
    #expect(try a.head == clones.remoteTip)
    #expect(try a.mergeCount == "0")
  }

  @Test func statusCountsOnlyWhatIsUnpushed() throws {
    try b.commitBackdatedCode()
    try b.sh("git push -q")

    try a.at(10).sh("transit edit 1 --label ours && git fetch -q")
    #expect(try a.json("status")["unpushed"] == 1)
  }

  @Test(arguments: 1...3) func aRangeIsExactWhateverTheDates(seed: Int) throws {
    var random = Seeded(seed)
    let history = try RandomHistory(in: a, &random)
    let layout = try #require(RepositoryLayout(workTree: a.path))
    let repository = Repository(layout, variables: a.variables, mayPrompt: false) { 0 }
    var timesGitListedTooMuch = 0
    for _ in 0..<60 {
      let tips = (0...random.below(2)).map { _ in random.pick(history.commits) }
      let others = (0...random.below(2)).map { _ in random.pick(history.commits) }
      let expected = history.ancestors(of: tips).subtracting(history.ancestors(of: others))
      #expect(Set(try repository.range(from: tips, notIn: others).commits) == expected)
      if try repository.walk([], from: tips, notIn: others).count > expected.count { timesGitListedTooMuch += 1 }
    }
    #expect(timesGitListedTooMuch > 0)
  }
}

/// Commits with random dates and parents, from more than one root.
private struct RandomHistory {
  let commits: [ObjectID]
  private let parents: [[Int]]

  init(in clone: Clone, _ random: inout Seeded) throws {
    let rootCount = 2
    let parents = (0..<150).map { index in
      let parentCount = random.below(6) == 0 ? 2 : 1
      return index < rootCount ? [] : (0..<parentCount).map { _ in index - 1 - random.below(min(index, 3)) }
    }
    let script = parents.enumerated().map { index, parents in
      let header = """
        commit refs/random/\(1000 + index)
        mark :\(index + 1)
        committer Tester <tester@example.com> \(1_000_000_000 + random.below(100_000)) +0000
        data 0

        """
      return header + zip(["from", "merge"], parents).map { "\($0) :\($1 + 1)\n" }.joined()
    }
    try clone.sh("git fast-import --quiet", input: script.joined(separator: "\n"))
    self.parents = parents
    commits = try clone.sh("git for-each-ref --format='%(objectname)' refs/random").lines.compactMap { ObjectID($0) }
  }

  func ancestors(of tips: [ObjectID]) -> Set<ObjectID> {
    var found = Set(tips)
    for index in commits.indices.reversed() where found.contains(commits[index]) {
      found.formUnion(parents[index].map { commits[$0] })
    }
    return found
  }
}

extension Clone {
  /// Makes more commits with an old date than git looks past.
  fileprivate func commitBackdatedCode() throws {
    let past = setting(["GIT_COMMITTER_DATE": "2001-01-01 00:00Z"])
    for count in 1...10 { try past.commit("old", "\(count)") }
  }
}
