import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ChecklistTests {
  @Test func theChecklistIsTheDescriptionsTaskList() throws {
    let a = try Sandbox().repository()
    let text = "Intro\r\n* [X] one\r\n```\n- [ ] code\n```\n  1. [ ] two\n     more\n\nEnd"
    try a.store.addTask("t", details: TaskEdit { $0.description = text })
    try a.sh("transit edit 1 --item three && transit tick 1 2 3 && transit untick 1 1")
    #expect(
      try a.task(1).description
        == "Intro\r\n* [ ] one\r\n```\n- [ ] code\n```\n  1. [x] two\n     more\n- [x] three\n\nEnd")
    #expect(try a.json("show 1")["checklist"].array?.first == ["text": "one", "done": false])
    #expect(try a.json("tick 1 4")["hint"] == "T-1 has no checklist item 4. Expected 1 to 3.")
  }

  @Test(arguments: ["transit sync", "git pull -q --no-rebase --no-edit", "git pull -q --rebase"])
  func ticksOfNeighbouringItemsMerge(merge: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    try a.sh("transit add t --item one --item two --item three && transit sync")
    let b = try sandbox.clone("b")
    try a.sh("transit tick 1 1 3 && transit sync")
    try b.sh("transit tick 1 2 && transit edit 1 --item four && " + merge)
    #expect(try b.task(1).checklist.map(\.isDone) == [true, true, true, false])
    #expect(try b.task(1).superseded == [:])
  }

  @Test(arguments: [
    "```\n> ```\n- [ ] in\n```\n- [ ] out",
    "> ```\n> - [ ] in\n\n- [ ] out",
    "> ```\n> - [ ] in\n- [ ] out",
    "> > ```\n> > - [ ] in\n> - [ ] out",
    "> ```\n> > ```\n> - [ ] in\n> ```\n> - [ ] out",
    "- a\n  ```\n  - [ ] in\n- [ ] out",
    "- ```\n  - [ ] in\n\n  ```\n  - [ ] out",
    "```\n    ```\n- [ ] in\n```\n- [ ] out",
    "~~~\r\n```\r\n- [ ] in\r\n~~~\r\n- [ ] out",
  ])
  func aFenceEndsWithItsOwnMarksOrWithWhatHoldsIt(text: String) {
    #expect(Checklist(in: text).items.map(\.text) == ["out"])
  }

  @Test(arguments: [
    ("- [ ] a\n  ```\n  x\n\n  y\n  ```", "- [ ] a\n  ```\n  x\n\n  y\n  ```\n- [ ] new"),
    ("- [ ] a\n\n  more\n\nEnd", "- [ ] a\n\n  more\n- [ ] new\n\nEnd"),
    ("- [ ] a\nwrapped\n\nEnd", "- [ ] a\nwrapped\n- [ ] new\n\nEnd"),
    ("- [ ] a\n# Next", "- [ ] a\n- [ ] new\n# Next"),
    ("- [ ] a\n  ```\n  x\n  ```\nEnd", "- [ ] a\n  ```\n  x\n  ```\n- [ ] new\n\nEnd"),
    ("> - [ ] a\n>\n>   more", "> - [ ] a\n>\n>   more\n- [ ] new"),
    ("> ```\n> x", "> ```\n> x\n\n- [ ] new"),
    ("```\nx", "```\nx\n```\n\n- [ ] new"),
  ])
  func aNewItemFollowsTheWholeOfTheLast(text: String, expected: String) throws {
    var checklist = Checklist(in: text)
    try checklist.add(["new"])
    #expect(checklist.description == expected)
    #expect(checklist.items.last?.text == "new")
  }
}
