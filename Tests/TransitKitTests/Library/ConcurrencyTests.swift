import Dispatch
import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Cancelling calls, and following changes.
@Suite(.timeLimit(.minutes(10))) struct ConcurrencyTests {
  let sandbox: Sandbox
  let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published()
    try a.store.addTask("one")
  }

  /// Starts a call, and cancels it when it reaches a stage.
  private func cancelling<Value: Sendable>(
    at stage: StoreProgress.Stage, _ call: @escaping @Sendable (TaskStore) async throws -> Value
  ) async throws -> Result<Value, any Error> {
    let (arrivals, arrival) = AsyncStream.makeStream(of: Void.self)
    let wasCancelled = DispatchSemaphore(value: 0)
    var store = try a.store
    store.options.onProgress = { progress in
      guard progress.stage == stage else { return }
      arrival.yield()
      wasCancelled.wait()
      wasCancelled.signal()
    }
    let task = Task { [store] in
      defer { arrival.finish() }
      return try await call(store)
    }
    for await _ in arrivals { break }
    task.cancel()
    wasCancelled.signal()
    return await task.result
  }

  @Test(arguments: [StoreProgress.Stage.numbering, .writing, .committing, .staging])
  func aCancelledWriteIsUndone(stage: StoreProgress.Stage) async throws {
    let head = try a.head
    let result = try await cancelling(at: stage) { try await $0.performCancellable { try $0.addTask("two") } }
    #expect(throws: CancellationError.self) { try result.get() }
    #expect(try a.head == head)
    try a.expectSound()
  }

  @Test func aPlainPerformRunsToItsEnd() async throws {
    let result = try await cancelling(at: .writing) { try await $0.perform { try $0.addTask("two") } }
    #expect(try result.get().number == 2)
  }

  @Test func aCancelledSyncStopsWaitingForTheRemote() async throws {
    try a.sh("git config remote.origin.uploadpack 'sleep 3000; :' && transit config timeout 3000")
    let result = try await cancelling(at: .fetching) { try await $0.performCancellable { try $0.sync() } }
    #expect(throws: CancellationError.self) { try result.get() }
    try a.expectSound()
  }

  @Test func changesComeFromAnyWriter() async throws {
    var changes = try a.store.changes().makeAsyncIterator()
    try a.sh("transit add two")
    #expect(try await changes.next()?.tasks.map(\.name) == ["two"])

    let file = try a.file(of: .task(1))
    try a.write(file, a.read(file).replacing("\"one\"", with: "\"uno\""))
    #expect(try await changes.next()?.tasks.map(\.name) == ["uno"])

    try a.sh("transit comment 2 note")
    #expect(try await changes.next()?.tasks.map(\.name) == ["two"])

    try a.sh("transit project edit Web --name Site")
    #expect(try await changes.next()?.projects.map(\.name) == ["Site"])
  }

  @Test func aTaskThatLeavesWithItsBranchIsReportedAsRemoved() async throws {
    try a.sh("git switch -qc work")
    let task = try a.store.addTask("two")
    var changes = try a.store.changes().makeAsyncIterator()
    try a.sh("git switch -q main")
    let change = try #require(await changes.next())
    #expect(change.removedTasks == [task.id])
    #expect(change.tasks == [])
  }

  @Test func theSequenceOutlivesABranchWithoutAStore() async throws {
    var changes = try a.store.changes().makeAsyncIterator()
    try a.sh("git switch -qd $(git rev-list --max-parents=0 HEAD)")
    #expect(try await changes.next()?.removedTasks.count == 1)
    try a.sh("git switch -q main")
    #expect(try await changes.next()?.tasks.map(\.name) == ["one"])
  }

  @Test func aDamagedFileIsNoRemoval() async throws {
    var changes = try a.store.changes().makeAsyncIterator()
    try a.write(a.file(of: .task(1)), "{")
    try a.sh("transit add two")
    #expect(try await changes.next()?.removedTasks == [])
  }

  @Test func aWriteThatIsUndoneIsNeverAnnounced() async throws {
    let changes = try a.store.changes()
    let first = Task { try await changes.first { _ in true } }
    var store = try a.store
    store.options.checkpoint = { name in
      guard name == "objects-written" else { return }
      try Waiting.sleep(.milliseconds(500))
      throw SystemError("write", name, code: ENOSPC)
    }
    let error = try await store.perform { store in failure { try store.addTask("undone") } }
    #expect(error?.code == .gitFailed)
    try await a.store.perform { _ = try $0.addTask("kept") }
    #expect(try await first.value?.tasks.map(\.name) == ["kept"])
  }

  @Test func aWaitingSequenceWakesForAChangeAndEndsWhenCancelled() async throws {
    let changes = try a.store.changes()
    let (received, receiver) = AsyncStream.makeStream(of: StoreChange.self)
    let follower = Task { for try await change in changes { receiver.yield(change) } }
    try await a.store.perform { _ = try $0.move(.task(1), to: .done) }
    #expect(await received.first { _ in true }?.tasks.map(\.status) == [.done])
    follower.cancel()
    try await follower.value
  }
}
