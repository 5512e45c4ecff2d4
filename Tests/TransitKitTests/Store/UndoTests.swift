import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct UndoTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func twoPublishedTasks() throws -> Clone {
    let a = try sandbox.published()
    try a.sh("transit add one -d 'first\nsecond' && transit add two && transit sync")
    return a
  }

  @Test func undoGoesBackStepByStep() throws {
    let a = try twoPublishedTasks()
    try a.sh("transit edit 2 --name renamed --meta k=v && transit done 2 && transit comment 2 oops")
    try a.setting(["GIT_AUTHOR_EMAIL": "other@example.com"]).sh("transit edit 2 --label theirs")
    try a.sh("transit undo && transit undo")
    #expect(try a.store.comments(on: .task(2)).isEmpty)
    #expect(try a.task(2).status == .idea)
    #expect(try a.task(2).completionDate == nil)
    #expect(try a.task(2).name == "renamed")
    try a.sh("git rebase -qf origin/main && transit undo && transit undo")
    #expect(try a.task(2).name == "two")
    #expect(try a.task(2).metadata.isEmpty)
    #expect(try a.task(2).labels == ["theirs"])
    #expect(try a.task(2).status == .abandoned)
    try a.sh("transit edit 1 --name mine")
    try a.setting(["GIT_AUTHOR_EMAIL": "other@example.com"]).sh("transit edit 1 --name theirs")
    #expect(try a.json("undo")["hint"].string?.contains("name of T-1 has changed since") == true)
  }

  @Test func undoBringsBackFilesThatWereRemovedByHand() throws {
    let a = try twoPublishedTasks()
    try a.sh(
      "transit comment 1 note && cp -r .transit ../before && rm -r .transit/tasks .transit/projects && transit sync")
    try a.sh("transit undo && diff -r .transit ../before")
    #expect(try a.tasks.map(\.number) == [1, 2])
  }

  @Test func undoingAReopeningRestoresTheCompletionDate() throws {
    let a = try sandbox.readyWork(1, in: .branch)
    try a.at(0).sh("transit done 1")
    let ended = try a.task(1).completionDate
    try a.at(900).sh("transit move 1 spec && transit undo && transit check")
    #expect(try a.task(1).completionDate == ended)
  }

  @Test(arguments: [("--no-edit", true), ("-m 'My work'", false)])
  func undoAfterAnAmendNeverReversesAnotherChange(message: String, isUndone: Bool) throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit edit 1 --priority high && transit edit 2 --priority high")
    try a.sh("echo more >> code.txt && git commit -qa --amend " + message)
    #expect(try a.attempt("transit undo").succeeded == isUndone)
    #expect(try a.task(1).priority == .high)
    #expect(try a.task(2).priority == (isUndone ? nil : .high))
    #expect(try a.read("code.txt") == "code\nmore\n")
  }

  @Test func anAmendedUndoStillCounts() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit edit 1 --priority high && transit edit 2 --priority high && transit undo")
    try a.sh("echo more >> code.txt && git commit -qa --amend --no-edit && transit undo")
    #expect(try a.task(1).priority == nil)
  }
}
