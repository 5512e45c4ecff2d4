import Testing
import TransitKit

@testable import TransitTestSupport

/// Files in which git's merge of lines, or a person, has kept both sides' lines of a field.
@Suite struct RepeatedFieldTests {
  private static let text = (1...8).map { "line \($0)" }.joined(separator: "\n")

  /// Edits T-1 on two branches, the second later, and leaves a file with the lines of both wherever they differ.
  private func keepingBoth(_ earlier: String, _ later: String, laterFirst: Bool) throws -> Clone {
    let a = try Sandbox().repository()
    try a.sh(
      "transit add one --label old -d \(Self.text.shellWord) --meta k=0 --meta z=9 && git branch later && git branch earlier"
    )
    try a.at(10).sh("git switch -q earlier && transit edit 1 " + earlier)
    try a.at(20).sh("git switch -q later && transit edit 1 " + later)
    let file = try a.file(of: .task(1))
    let sides = laterFirst ? "later earlier" : "earlier later"
    try a.sh(
      """
      for side in main \(sides); do git show $side:\(file) > ../$side; done
      cd .. && git merge-file -p --union \(sides.replacing(" ", with: " main ")) > both; cd - && cp ../both \(file)
      """)
    return a
  }

  @Test(arguments: [false, true]) func theLaterWriteWinsAndSetsJoinInEitherOrder(laterFirst: Bool) throws {
    let a = try keepingBoth(
      "--priority low --label first --unlabel old --status planning --due 2031-01-01",
      "--priority high --label second --status done --due 2031-02-02", laterFirst: laterFirst)
    #expect(try !a.attempt("transit check").succeeded)
    let task = try a.task(1)
    #expect(task.priority == .high && task.status == .done && task.completionDate != nil)
    #expect(task.labels == ["first", "second"] && task.dueDate?.description == "2031-02-02")
    #expect(task.superseded == ["priority": ["low"], "status": ["planning"], "dueDate": ["2031-01-01"]])
    try a.sh("transit doctor --fix && transit check")
    #expect(try a.task(1) == task)
  }

  @Test(arguments: [false, true]) func aKeyOfMetadataGoesByItsStampsToo(laterFirst: Bool) throws {
    let a = try keepingBoth("--meta k=1", "--unset-meta k", laterFirst: laterFirst)
    #expect(try a.task(1).metadata == ["z": "9"] && a.task(1).superseded == ["metadata.k": ["1"]])
  }

  @Test(arguments: [false, true]) func aValueUnderTwoStampsStays(laterFirst: Bool) throws {
    let same = " --name two --due 2031-01-01 --status planning"
    let texts = [("line 1", "A"), ("line 5", "B")].map { "-d " + Self.text.replacing($0, with: $1).shellWord + same }
    let a = try keepingBoth(texts[0], texts[1], laterFirst: laterFirst)
    let task = try a.task(1)
    #expect(task.name == "two" && task.dueDate?.description == "2031-01-01" && task.status == .planning)
    #expect(task.description == Self.text.replacing("line 1", with: "A").replacing("line 5", with: "B"))
    #expect(task.superseded.isEmpty)
    #expect(try a.attempt("transit check").text.contains(#""name@stamp" occurs twice"#))
    try a.sh("transit doctor --fix && transit check")
    #expect(try a.task(1) == task)
  }

  @Test func aLineThatIsTypedTwiceChangesNothing() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && transit edit 1 --name two --status done --label x --meta k=1 --meta z=2")
    let (task, file) = (try a.task(1), try a.file(of: .task(1)))
    let lines = try a.read(file).lines
    for (index, line) in lines.enumerated() where line.hasSuffix(",") && line.contains(":") {
      try a.write(file, (lines[...index] + lines[index...]).joined(separator: "\n"))
      #expect(try a.task(1) == task, "\(line)")
    }
  }

  @Test func aStatusThatIsAddedByHandIsKept() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && transit move 1 planning")
    try a.sh(#"sed -i '/"status@stamp"/a "status": "spec",' \#(a.file(of: .task(1))) && transit doctor --fix"#)
    let task = try a.task(1)
    #expect(Set([task.status.rawValue] + (task.superseded["status"] ?? [])) == ["planning", "spec"])
  }

  @Test func aFieldThatIsRepeatedWithoutEndIsRefused() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && transit edit 1 --priority low")
    let line = #""priority": "low","#
    try a.replace(line, with: String(repeating: line + "\n", count: 17), in: a.file(of: .task(1)))
    #expect(try a.attempt("transit check").text.contains(#""priority" occurs more than 16 times"#))
  }
}
