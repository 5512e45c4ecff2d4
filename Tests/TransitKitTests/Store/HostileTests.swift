import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct HostileTests {
  let sandbox: Sandbox
  let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.repository()
    try a.sh("transit add one && transit add two")
  }

  @Test(arguments: [
    (#""idea""#, "7", ":6: \"status\" is"), (#""type""#, "type", ":10: bad JSON"),
    (#"  "status""#, "<<<<<<< HEAD\n  \"status\"", ":6: conflict markers"),
  ])
  func aDamagedFileIsNamedWhileTheRestStillList(old: String, new: String, complaint: String) throws {
    let file = try a.file(of: .task(1))
    try a.replace(old, with: new, in: file)
    let damaged = try a.read(file)
    let list = try a.attempt("transit list")
    #expect(list.succeeded)
    #expect(list.text.contains("two"))
    #expect(list.errorText.contains(file + complaint))
    #expect(try a.json("done 1")["error"] == "DAMAGED_FILE")
    #expect(try a.json("add three")["displayId"] == 3)
    #expect(try a.json("commit")["committed"] == [])
    #expect(try a.read(file) == damaged)
    #expect(try a.attempt("transit check").status == 1)
  }

  @Test func twinsAndRepeatedKeysAreReadReportedAndRepaired() throws {
    let first = try a.file(of: .task(1))
    let second = try a.file(of: .task(2))
    try a.write(
      ".transit/tasks/copy.json", a.read(first).replacingFirst(#""labels": []"#, with: #""labels": ["twin"]"#))
    try a.replace(#""name": "two","#, with: "\"name\": \"two\",\n  \"name\": \"last\",", in: second)
    let before = try [a.task(1), a.task(2)]
    #expect(try a.tasks.count == 2)
    #expect(before[0].labels == ["twin"])
    #expect(before[1].name == "last")
    #expect(before[1].superseded == ["name": ["two"]])
    #expect(try a.json("check")["problems"].array?.count == 2)
    try a.sh("transit doctor --fix && transit check")
    #expect(try [a.task(1), a.task(2)] == before)
  }

  @Test func aTaskWithoutItsProjectIsStillShown() throws {
    try a.sh("rm .transit/projects/*")
    #expect(try a.sh("transit list").contains("missing project"))
    #expect(try a.sh("transit board").contains("one"))
  }

  @Test func linksAreNotFollowed() throws {
    let file = try a.file(of: .task(1))
    try a.sh(
      "mkdir ../outside && mv \(file) ../outside/task.json && ln -s \(sandbox.root)/outside/task.json \(file) && mkfifo .transit/tasks/pipe.json"
    )
    #expect(try a.tasks.map(\.name) == ["two"])
    #expect(a.notices.contains("a symbolic link"))
    try a.sh("ln -s \(sandbox.root)/outside \(a.file(of: .task(2)).dropLast(5)).comments")
    #expect(try a.json("comment 2 hello")["error"] == "DAMAGED_FILE")
    try a.sh("rm -r .transit/tasks && ln -s ../../outside .transit/tasks")
    #expect(try a.json("list") == [])
    #expect(try a.json("add three")["error"] == "DAMAGED_FILE")
    #expect(try a.sh("ls ../outside") == "task.json")
  }

  @Test func limitsAreEnforcedAndNamed() throws {
    let long = String(repeating: "é", count: 500)
    #expect(try a.store.addTask(long).name == long)
    #expect(failure { try a.store.addTask(long + "x") }?.hint.contains("limit of 500") == true)
    let big = String(repeating: "x", count: 1 << 20)
    #expect(try a.json("comment 1 -", input: big + "x")["hint"].string?.contains("limit of 1 MiB") == true)
    #expect(try a.json("edit 1 -d -", input: big)["description"] == .string(big))
    #expect(
      failure { try a.store.edit(.task(1), TaskEdit { for key in 1...8 { $0.metadata["\(key)"] = big } }) }?.hint
        .contains("limit of 8 MiB") == true)
    #expect(
      try a.json("intent get-task", input: String(repeating: "[", count: 100_000))["hint"].string?.contains(
        "limit of 64") == true)
    for file in [".transit/tasks/huge.json", "../huge.csv"] { try a.writeSparseFile(file, size: 1 << 30) }
    #expect(try a.sh("transit list 2>&1").contains("limit of 8 MiB"))
    #expect(try a.json("import ../huge.csv")["hint"].string?.contains("limit of 512 MiB") == true)
  }

  @Test func textStaysTextEverywhere() throws {
    let evil =
      "\u{1B}]0;x\u{7}\u{9B}2J fixes #12 Closes T-1 [skip ci] @octocat </script><img src=x> `|* '); DROP TABLE words;--"
    try a.sh("git switch -qc side")
    try a.store.addProject("--upload-pack=x " + evil, description: evil)
    let edit = TaskEdit {
      $0.description = "```\n" + evil
      $0.assignee = evil
      $0.addedLabels = [evil]
      $0.metadata = [evil: evil]
    }
    let task = try a.store.addTask("=" + evil, in: .named("Web"), details: edit)
    try a.store.comment(on: task, evil + "\n\nSigned-off-by: x", author: evil)
    try a.store.move(task, to: .done)
    for command in [
      "list --all", "show 3", "board", "log", "diff", "report", "project list", "search DROP", "show 3 --json",
      "export --format markdown",
    ] {
      let output = try a.sh("transit " + command)
      #expect(output.contains("fixes"), "\(command)")
      #expect(!output.unicodeScalars.contains { $0 == "\u{1B}" || $0 == "\u{9B}" || $0 == "\u{7}" }, "\(command)")
    }
    let messages = try a.sh("git log --format=%B main..")
    #expect(["#12", "T-1 ", "[skip", "@octocat", "Signed-off-by", "\u{1B}"].allSatisfy { !messages.contains($0) })
    let markdown = try a.sh("transit diff --format markdown")
    let prose = markdown.lines.filter { !$0.hasPrefix("    ") }.joined()
    #expect(["@octocat", "#12", "<img"].allSatisfy { !prose.contains($0) })
    #expect(markdown.contains("    ````diff\n"))
    #expect(try a.sh("transit board --html").ranges(of: "</script>").count == 2)
    #expect(try a.sh("transit export --format csv").contains(",\"'=\u{1B}"))
  }
}
