import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct TodoTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: CodeLayout.allCases) func theTrackedFilesMarksAreListed(layout: CodeLayout) throws {
    let a = try sandbox.codeBase(layout)
    try a.write("src/a b.c", "int x;\r\n  // TODO(T-1): tidy\r\n# FIXME(t-2, T-99) TODO(ann) NOTODO(T-3) TODO T-3\r\n")
    try a.write("data.bin", "\0TODO(T-3)")
    try a.sh(
      "git add src data.bin && git commit -qm Code && echo 'TODO(T-3)' > untracked && transit comment 3 'TODO(T-3)'")
    let todos = try a.json("todos")
    #expect(
      todos.array?.first == [
        "path": "src/a b.c", "line": 2, "text": "// TODO(T-1): tidy", "displayId": 1,
        "status": "ready-for-implementation",
      ])
    #expect(todos.numbers == [1, 2, 99] && todos.array?.last?["status"] == .null)
    #expect(
      try a.json("show 1")["todos"].array == todos.array?.prefix(1).map { $0 } && a.json("todos 2").numbers == [2]
        && a.json("show 3")["todos"] == [])
    #expect(
      try a.attempt("transit done 1").errorText.contains("1 TODO left in the code (src/a b.c:2)")
        && a.attempt("transit done 3").errors.isEmpty)
    #expect(
      try a.json("check")["ok"] == true && a.json("check --todos")["problems"].array?.map { $0["line"] } == [2, 3])
  }

  @Test(arguments: CodeLayout.allCases) func aGateWantsThemGone(layout: CodeLayout) throws {
    let a = try sandbox.codeBase(layout)
    try a.require("todos")
    try a.sh("echo 'FIXME(T-1)' >> code.txt")
    #expect(try a.json("done 1")["error"] == "GATE_FAILED")
    try a.sh("git checkout -q code.txt && transit done 1")
  }

  /// A large index takes another way to find the files.
  @Test(arguments: [0, 4000]) func showAgreesWithASearch(otherFiles: Int) throws {
    let a = try sandbox.codeBase(.shared)
    try a.sh(
      "mkdir many && seq -f many/a-file-with-a-long-name-%g \(otherFiles) | xargs -r touch && git add -A && git commit -qm Many --allow-empty"
    )
    let committed = [
      "work a.c 'TODO(T-1) a' One", "sed -i '1i first' a.c", "git commit -qam Two",
      "git mv a.c b.c && git commit -qm Three",
      "echo nothing > b.c && rm $(find .git -name marked-files)", "git checkout -q b.c", "git reset -q --hard HEAD~3",
    ]
    for step in committed
      + (otherFiles == 0 ? ["echo 'TODO(T-1)' >> code.txt", "echo 'TODO(T-1)' > c.c", "git add c.c"] : [])
    {
      try a.sh(step)
      #expect(try a.json("show 1")["todos"] == a.json("todos"), "\(step)")
    }
  }
}
