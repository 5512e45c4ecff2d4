import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct WritingTests {
  let sandbox: Sandbox
  let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published()
  }

  @Test func noCommandTouchesTheUsersWork() throws {
    try sandbox.clone("b").sh("transit add theirs && transit sync")
    try a.sh(
      "echo staged > staged.txt; echo half > code.txt; git add .; echo more >> code.txt; echo loose > loose.txt; echo 'name\nimported' > ../in.csv"
    )
    let snapshot =
      "git status --porcelain -- . ':!.transit'; git diff -- . ':!.transit'; git diff --cached -- . ':!.transit'; cat *.txt"
    let before = try a.sh(snapshot)
    let commands = [
      "init", "project add Other -d x", "add mine -p Web", "edit 2 --name renamed", "move 2 spec", "comment 2 hi",
      "abandon 2", "restore 2", "undo",
      "edit 2 --label x --no-commit", "commit", "sync", "next --status idea --claim", "import ../in.csv -p Web",
      "resolve", "doctor --fix", "done 1", "sync",
    ]
    for command in commands {
      try a.sh("transit " + command)
      #expect(try a.sh(snapshot) == before, "\(command)")
    }
    #expect(try sandbox.remote.sh("git ls-tree --name-only main; git show main:code.txt") == ".transit\ncode.txt\ncode")
    #expect(try a.sh("git commit -qm mine && git show --name-only --format=") == "code.txt\nstaged.txt")
  }

  @Test func eightWritersOfOneTaskAllSucceed() throws {
    try a.store.addTask("one")
    #expect(try a.together((1...8).map { "transit edit 1 --meta key\($0)=\($0)" }).allSatisfy(\.succeeded))
    #expect(try a.task(1).metadata.count == 8)
    try a.expectSound()
  }

  @Test func aStatusChangeIsThreeLinesAndAStampAndKeepsUnknownKeys() throws {
    let file = try a.file(of: a.store.addTask("Fix login redirect"))
    try a.replace(#""creationDate""#, with: "\"due\": 1.50,\n  \"creationDate\"", in: file)
    try a.sh("transit commit && transit done 1")
    #expect(
      try a.sh("git show --numstat --format=%s")
        == "chore(tasks): move T-1 to done (Fix login redirect)\n\n4\t3\t\(file)")
    #expect(try a.read(file).contains("\"due\": 1.50,"))
  }

  @Test func aChangeOfNothingMakesNoCommitAndAFailureChangesNothing() throws {
    let task = try a.store.addTask("one")
    let head = try a.head
    #expect(try a.store.move(task, to: .idea) == task)
    #expect(try a.store.edit(task, TaskEdit { $0.name = " one " }) == task)
    let error = failure {
      try a.store.write {
        try $0.move(task, to: .done)
        try $0.addTask("two")
        try $0.move(task, to: .spec, ifStatus: .idea)
      }
    }
    #expect(error?.code == .preconditionFailed)
    #expect(try a.head == head)
    #expect(try a.tasks == [task.summary])
    try a.expectSound()
  }

  @Test func aTransactionIsOneCommitAndOnePush() throws {
    let head = try a.head
    try a.store.write { transaction in
      let first = try transaction.addTask("one")
      try transaction.addTask("two", details: TaskEdit { $0.addedBlockers = [.id(first)] })
      try transaction.comment(on: first, "note")
    }
    #expect(try a.sh("git rev-list --count \(head)..; git rev-list --count origin/transit-ids") == "1\n1")
    #expect(try a.task(2).blockedBy == [a.task(1).id])
    #expect(try a.store.comments(on: .task(1)).map(\.author) == ["Tester"])
    #expect(
      failure { try a.store.edit(.task(1), TaskEdit { $0.addedBlockers = [.number(2)] }) }?.hint.contains(
        "T-1 → T-2 → T-1") == true)
  }

  @Test func noCommitOnlyWritesAndStages() throws {
    let head = try a.head
    try a.sh("transit add one --no-commit && git config transit.autoCommit false && transit move 1 spec")
    #expect(try a.head == head)
    #expect(try a.sh("git status --porcelain | cut -c1-2") == "A")
    #expect(try a.store.commitPending().count == 1)
    try a.expectSound()
  }

  @Test(arguments: ["git merge side", "git rebase side", "git cherry-pick side", "git bisect start"])
  func aCommitIsRefusedWhileGitIsBusy(operation: String) throws {
    try a.sh(
      "transit add one && git switch -qc side && echo s > code.txt && git commit -qam s && git switch -q main && echo m > code.txt && git commit -qam m"
    )
    _ = try a.attempt(operation)
    let snapshot = "git for-each-ref; git rev-parse HEAD; git status --porcelain; git -C ../remote.git for-each-ref"
    let before = try a.sh(snapshot)
    for command in ["add two", "done 1", "sync"] { #expect(try a.json(command)["error"] == "REPOSITORY_BUSY") }
    #expect(try a.sh(snapshot) == before)
  }

  @Test func mutationsRacingTheUsersGitLoseNothing() throws {
    let count = knob("RACE_MUTATIONS", 40)
    try a.store.addTask("one")
    let results = try a.together([
      "for n in $(seq \(count)); do transit edit 1 --meta k$n=v >/dev/null || exit; done; touch ../over",
      "n=0; until [ -e ../over ] || [ $n -gt 99999 ]; do n=$((n+1)); echo $n > f$n; git add f$n 2>/dev/null && echo f$n >> ../added; git commit -qm $n >/dev/null 2>&1; done; true",
    ])
    #expect(results.allSatisfy { $0.succeeded }, "\(results[0].errorText)")
    let added = try a.sh("cat ../added").lines
    let indexed = try a.sh("git ls-files").lines
    #expect(!added.isEmpty)
    #expect(Set(added).isSubset(of: indexed))
    try a.store.commitPending()
    #expect(try TaskRecord(file: a.sh("git show HEAD:\(a.file(of: .task(1)))").bytes).metadata.count == count)
    print("race: \(count) mutations against \(added.count) adds")
  }

  @Test func projectsAreFoundByNameDefaultOrRemote() throws {
    #expect(failure { try a.store.addProject(" web ", description: "again") }?.code == .invalidInput)
    let app = try a.store.addProject("App", description: "x", gitRepo: "https://example.com/team/app")
    #expect(try app.color != a.store.project(.named("WEB")).color)
    #expect(try a.store.project(.named(app.id.short)) == app)
    #expect(failure { try a.store.addTask("which?") }?.code == .ambiguousProject)
    let code = try sandbox.folder("code")
    try code.sh("git init -q && git remote add origin git@example.com:team/app.git && transit config dir \(a.path)")
    #expect(try code.json("add found")["projectName"] == "App")
    try a.sh("transit config project Web && transit project archive App")
    #expect(try a.json("add configured")["projectName"] == "Web")
    #expect(try a.store.tasks().map(\.name) == ["configured"])
  }

  @Test func theEditorChangesOnlyWhatWasEdited() throws {
    try a.sh("transit add one -d old --label keep")
    let editor = try a.editor(
      running: "transit edit 1 --assignee agent >/dev/null",
      substituting: "s/^name: one/name: two/; s/^old/new/; s/^priority: /priority: HIGH/")
    let json = try a.setting(["GIT_EDITOR": editor]).json("edit 1")
    #expect(
      ["name", "description", "priority", "assignee", "labels"].map { json[$0] } == [
        "two", "new", "high", "agent", ["keep"],
      ])
    let carelessEditor = try a.editor(substituting: "s/idea/nonsense/")
    let hint = try a.setting(["GIT_EDITOR": carelessEditor]).json("edit 1")["hint"].string
    #expect(try a.sh("cat \(hint?.pieces(separatedBy: " ").last?.dropLast() ?? "")").contains("nonsense"))
  }

  @Test func oneStoreIsSharedBetweenSwiftTasks() async throws {
    let store = try a.store
    let numbers = try await withThrowingTaskGroup(of: Int?.self) { group in
      for index in 1...6 { group.addTask { try await store.perform { try $0.addTask("task \(index)").number } } }
      return try await group.reduce(into: []) { $0.append($1 ?? 0) }
    }
    #expect(numbers.sorted() == Array(1...6))
  }
}
