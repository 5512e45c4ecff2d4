import Testing
import TransitKit

@Suite struct ChecklistTests {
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
