import Synchronization
import Testing
import TransitKit

@testable import TransitTestSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What an app needs of the library, beyond the rules that the other suites test.
@Suite struct LibraryTests {
  let sandbox: Sandbox
  let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.repository()
    try a.store.addTask("one")
  }

  @Test func aTransactionFailsOnceItsClosureHasReturned() throws {
    let escaped = try a.store.write { $0 }
    #expect(failure { try escaped.move(.task(1), to: .done) }?.code == .preconditionFailed)
    #expect(failure { try escaped.addTask("two") }?.code == .preconditionFailed)
    #expect(failure { try escaped.task(.task(1)) }?.code == .preconditionFailed)
  }

  @Test func aWriteInsideAWriteFailsAndLeavesTheOuterOneWhole() throws {
    let store = try a.store
    let otherWorktree = try a.worktree("other").store
    let errors = try store.write { transaction in
      try transaction.move(.task(1), to: .spec)
      return [store, otherWorktree].map { inner in failure { try inner.move(.task(1), to: .done) } }
    }
    #expect(errors.map { $0?.code } == [.repositoryBusy, .repositoryBusy])
    #expect(errors[0]?.hint.contains("inside another write") == true)
    #expect(try a.task(1).status == .spec)
    try a.expectSound()
  }

  @Test func aSyncInsideAWriteFails() throws {
    let store = try a.store
    #expect(failure { try store.write { _ in try store.sync() } }?.code == .repositoryBusy)
  }

  @Test func aGitCommandWithAPlaceholderIsNotOfferedAsOneToRun() throws {
    try a.sh("git remote add origin /nowhere && git switch -qd")
    let error = #expect(throws: TransitError.self) { try a.store.sync() }
    #expect(error?.remedies.map(\.action) == [.completeGit])
  }

  @Test(arguments: TaskField.filters) func aFieldThatFiltersIsOneThatListsHave(field: TaskField) {
    #expect(field.entry.isListed != (field == .metadata))
  }

  @Test func aWriteToAnotherRepositoryCanBeNested() throws {
    let other = try sandbox.repository("other").store
    try a.store.write { _ in try other.addTask("theirs") }
    #expect(try other.tasks().map(\.name) == ["theirs"])
  }

  @Test func aRehearsalChangesNothing() throws {
    let head = try a.head
    let names = try a.store.rehearse { transaction in
      try transaction.addTask("two")
      return try transaction.tasks(matching: TaskQuery { $0.order = .number }).map(\.name)
    }
    #expect(names == ["one", "two"])
    #expect(try a.head == head)
    try a.expectSound()
  }

  @Test func anErrorCarriesItsWayOutAsData() throws {
    let error = try #require(#expect(throws: TransitError.self) { try a.store.write { try $0.restore(.task(1)) } })
    #expect(error.remedies.map(\.action) == [.moveTask])
    #expect(error.remedies.map(\.arguments) == [["T-1"]])
    #expect(!error.hint.contains("transit "))
    #expect(error.hint { _ in "drag its card" }.hasSuffix("To give it another status, drag its card."))
    #expect(error.errorDescription == error.hint)
  }

  @Test func aStoreIsOpenedAndCreatedByURL() throws {
    let url = URL(filePath: sandbox.root + "/new folder é")
    let created = try TaskStore.create(at: url, options: a.options)
    #expect(try TaskStore(at: url, options: a.options).root == created.root)
    #expect(created.rootURL.lastPathComponent == "new folder é")
    let web = try #require(URL(string: "https://example.com/tasks"))
    #expect(failure { try TaskStore(at: web) }?.code == .invalidInput)
  }

  @Test func recordsSurviveTheStandardCoders() throws {
    var random = Seeded(5)
    for _ in 0..<50 {
      var task = random.task()
      task.unknown = [:]
      #expect(try recoded(task) == task)
      #expect(try recoded(task.summary) == task.summary)
    }
    let comment = try a.store.comment(on: .task(1), "a note")
    #expect(try recoded(comment) == comment)
    #expect(try recoded(a.store.projects()) == a.store.projects())
  }

  private func recoded<Value: Codable>(_ value: Value) throws -> Value {
    try JSONDecoder().decode(Value.self, from: JSONEncoder().encode(value))
  }

  @Test func theBoardHasItsColumnsAtAnyViewpoint() throws {
    let before = try a.head
    try a.store.move(.task(1), to: .readyForReview)
    #expect(try a.store.board().columns.map(\.tasks.count) == [0, 0, 0, 1, 0])
    #expect(try a.store.board(at: .revision(before)).columns.map(\.tasks.count) == [1, 0, 0, 0, 0])
  }

  @Test func historyGivesEachTaskBeforeAndAfter() throws {
    try a.store.edit(.task(1), TaskEdit { $0.priority = .high })
    let change = try #require(a.store.log(limit: 1).first?.diff?.tasks.first)
    #expect(change.before?.priority == nil)
    #expect(change.after?.priority == .high)
    #expect(try a.store.undo().tasks.first?.after == change.before)
  }

  @Test func anExportImportsIntoAnotherStore() throws {
    let other = try TaskStore.create(at: sandbox.root + "/other", options: a.options)
    let summary = try other.importTasks(fromBytes: a.store.export().utf8)
    #expect(summary.created == 1)
    #expect(try other.task(.task(1)) == a.task(1))
  }

  @Test func settingsAreCheckedAndCanBeRemoved() throws {
    let settings = try a.store.settings
    #expect(failure { try settings.set(.timeout, to: "soon") }?.code == .invalidInput)
    try settings.set(.timeout, to: "9")
    #expect(try settings.values() == [.timeout: "9", .pushInterval: "0"])
    try settings.set(.timeout, to: nil)
    #expect(try settings.value(of: .timeout) == nil)
  }

  @Test func aWriteReportsItsProgress() throws {
    let reports = Mutex<[StoreProgress]>([])
    var store = try a.store
    store.options.onProgress = { report in reports.withLock { $0.append(report) } }
    try store.write { for name in ["two", "three"] { try $0.addTask(name) } }
    let all = reports.withLock { $0 }
    #expect(all.map(\.stage) == [.numbering, .writing, .writing, .committing, .staging])
    #expect(all.filter { $0.stage == .writing }.map(\.completed) == [1, 2])
  }
}
