import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct DueDateTests {
  /// The first of January 2030 is a Tuesday.
  @Test(arguments: [
    ("2026-03-01", "2026-03-01"), ("today", "2030-01-01"), ("Tomorrow", "2030-01-02"), ("friday", "2030-01-04"),
    ("tuesday", "2030-01-08"), ("3d", "2030-01-04"), ("2w", "2030-01-15"),
  ])
  func daysAreReadAsPeopleTypeThem(typed: String, day: String) throws {
    let today = try #require(CalendarDay("2030-01-01"))
    #expect(try CalendarDay(parsing: typed, today: today).description == day)
  }

  @Test(arguments: ["03/04", "03/04/2026", "3.4.26", "2026-02-30", "soon", "-3d"])
  func aDoubtfulDayIsRefused(typed: String) throws {
    let today = try #require(CalendarDay("2030-01-01"))
    #expect(failure { try CalendarDay(parsing: typed, today: today) }?.code == .invalidInput)
  }

  @Test func aDueDateIsOneDayInEveryZone() throws {
    let a = try Sandbox().repository().at(3600)
    let west = a.setting(["TZ": "WEST+10"])
    try a.sh("transit add later --due 2030-01-01 && transit add never && transit add past --due 2029-12-31")
    #expect(try west.json("show 1")["dueDate"] == "2030-01-01")
    #expect(try a.numbers("list --overdue") == [3])
    #expect(try west.numbers("list --overdue") == [])
    #expect(try a.numbers("list --sort due") == [3, 1, 2])
    #expect(try west.json("edit 2 --due today")["dueDate"] == "2029-12-31")
    #expect(try a.json("edit 2 --due ''")["dueDate"] == .null)
  }
}
