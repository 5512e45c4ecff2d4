import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct RankTests {
  @Test func rankingWritesOneFileAndOrdersAColumn() throws {
    let a = try Sandbox().repository()
    try a.addTasks(5)
    try a.at(0).sh("transit move 1 2 3 4 spec && transit move 5 ready-for-implementation")
    for place in ["1 --top", "2 --after 1", "3 --before 2"] {
      try a.sh("transit rank " + place)
      #expect(try a.lastFiles.count == 1)
    }
    #expect(try a.numbers("list") == [5, 1, 3, 2, 4])
    try a.sh("transit rank 1 --clear")
    #expect(try a.numbers("list") == [5, 3, 2, 4, 1])
    try a.sh("transit move 1 2 3 4 ready-for-implementation && transit edit 4 --priority low")
    #expect(try a.numbers("list --ready") == [4, 3, 2, 1, 5])
  }

  @Test func thereIsAlwaysRoomBetweenTwoRanks() {
    var random = Seeded(7)
    var ranks: [String] = []
    for round in 0..<2000 {
      let place = round % 3 == 0 ? random.below(ranks.count + 1) : random.pick([0, min(1, ranks.count), ranks.count])
      let rank = Rank.between(place == 0 ? nil : ranks[place - 1], and: ranks.dropFirst(place).first, for: random.id())
      ranks.insert(rank, at: place)
    }
    #expect(ranks == ranks.sortedSet)
    #expect(ranks.allSatisfy(Rank.isValid))
  }
}
