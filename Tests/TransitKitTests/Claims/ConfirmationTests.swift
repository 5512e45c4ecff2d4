import Synchronization
import Testing
import TransitKit

@testable import TransitTestSupport

/// A claim or a handover counts only once the remote has it.
@Suite struct ConfirmationTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: KindOfStore.allCases, [RemoteFault.unreachable, .refusesPushes, .refusesClaimRefs])
  func whatTheRemoteDoesNotConfirmIsNotClaimed(kind: KindOfStore, fault: RemoteFault) throws {
    let a = try sandbox.readyWork(2, in: kind)
    for command in ["claim 1", "start 1 --branch", "next --claim"] {
      let answer = try sandbox.withRemote(that: fault) { try a.json(command) }
      #expect(answer["error"] == "SYNC_FAILED")
      #expect(fault != .refusesClaimRefs || answer["hint"].string?.contains("refs/transit/claims/*") == true)
    }
    #expect(try a.task(1).assignee == nil)
    #expect(try a.json("claims") == [])
    #expect(try a.sh("git branch --show-current") == "main")
  }

  @Test func aSlowRemoteIsWaitedFor() throws {
    let a = try sandbox.readyWork(1, in: .branch)
    try a.sh("git config remote.origin.receivepack 'sleep 6; git receive-pack'")
    #expect(try a.json("claim 1")["confirmed"] == true)
  }

  @Test(arguments: KindOfStore.allCases) func aPushWhoseAnswerIsLostIsLookedUp(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try sandbox.withRemote(that: .losesAnswers) {
      #expect(try a.claimNext() == 1)
      try a.sh("transit move 1 ready-for-review -m Done")
    }
    #expect(try sandbox.remoteClaims().map { $0["status"] } == ["ready-for-review"])
    #expect(try a.json("show 1")["comments"].array?.count == 1)
  }

  @Test func aClaimThatCannotBeLookedUpIsFreedAtTheNextContact() throws {
    let a = try sandbox.readyWork(1, in: .branch)
    try a.sh("git config remote.origin.uploadpack 'test ! -e ../down && git upload-pack'")
    try sandbox.remote.script("hooks/reference-transaction", "[ $1 != committed ] || { touch ../down; kill -9 $PPID; }")
    #expect(try a.json("claim 1")["error"] == "SYNC_FAILED")
    #expect(try sandbox.remoteClaims().count == 1)
    try sandbox.remote.sh("rm ../down hooks/reference-transaction")
    #expect(try a.json("claims") == [])
    #expect(try sandbox.clone("b").claimNext() == 1)
  }

  @Test(arguments: ["move 1 ready-for-review", "done 1", "release 1"])
  func aHandoverOutlivesItsClone(change: String) throws {
    let a = try sandbox.readyWork(1, in: .shared)
    try a.sh("transit claim 1 && transit comment 1 Early && transit \(change) -m Summary")
    let status = try a.task(1).status
    try sandbox.remote.sh("rm -rf \(a.path)")
    let b = try sandbox.clone("b").quiet
    #expect(try b.json("show 1")["comments"].array?.map { $0["text"] } == ["Early", "Summary"])
    #expect(try b.task(1).status == status)
    #expect(try b.claimNext() == (change == "release 1" ? 1 : nil))
  }

  @Test(arguments: KindOfStore.allCases, [RemoteFault.unreachable, .refusesPushes, .refusesClaimRefs])
  func aHandoverThatIsRefusedChangesNothingAndCanBeRepeated(kind: KindOfStore, fault: RemoteFault) throws {
    let a = try sandbox.readyWork(1, in: kind)
    try a.sh("transit claim 1")
    let command = "move 1 ready-for-review -m Summary"
    let result = try sandbox.withRemote(that: fault) { try a.attempt("transit " + command) }
    #expect((result.status, result.text) == (1, ""))
    #expect(try a.task(1).status == .inProgress)
    #expect(try sandbox.clone("b").quiet.task(1).status == .readyForImplementation)
    try a.sh("transit " + command)
    #expect(try a.json("show 1")["comments"].array?.count == 1)
    #expect(try sandbox.remoteClaims().map { $0["status"] } == ["ready-for-review"])
  }

  @Test func aHandoverThatWasMadeOfflineIsPublishedByItsRepeat() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    try a.sh("transit claim 1 && transit move 1 ready-for-review --offline && transit move 1 ready-for-review")
    #expect(try sandbox.clone("b").quiet.task(1).status == .readyForReview)
  }

  @Test func aRepeatedHandoverAddsNoSecondSummary() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    try a.sh("transit claim 1 && transit done 1 -m Summary && transit done 1 -m Summary")
    #expect(try a.json("show 1")["comments"].array?.count == 1)
  }

  @Test func aHandoverOnABoardIsAlwaysACommit() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    try a.sh("git config transit.autoCommit false && transit claim 1")
    #expect(try a.json("done 1 --no-commit")["error"] == "INVALID_INPUT")
    try a.sh("transit done 1")
    #expect(try sandbox.clone("b").quiet.task(1).status == .done)
    #expect(try a.json("status")["uncommitted"] == [])
  }

  @Test func aClaimGoesBackIfOnlyItsHalfOfAHandoverArrives() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    try sandbox.remote.sh("git config receive.advertiseAtomic false")
    try sandbox.remote.script("hooks/update", "case $1 in refs/heads/*) exit 1 ;; esac")
    try a.sh("transit claim 1")
    #expect(try a.json("done 1")["error"] == "SYNC_FAILED")
    #expect(try sandbox.remoteClaims().map { $0["status"] } == ["in-progress"])
  }

  @Test func aHandoverCanAddATaskAndNeedsNoAtomicPush() throws {
    let a = try sandbox.readyWork(2, in: .shared)
    try sandbox.remote.sh("git config receive.advertiseAtomic false")
    try a.sh("transit claim 1")
    let batch: JSON = [
      ["intent": "update-status", "input": ["task": 1, "status": "done"]],
      ["intent": "create-task", "input": ["name": "next", "type": "bug"]],
    ]
    #expect(try a.json("intent batch", input: batch.compactText).numbers == [1, 3])
    #expect(try sandbox.clone("b").quiet.numbers("list") == [3, 2])
  }

  @Test func aHandoverThatIsKilledBeforeItsCommitIsResumed() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit claim 2")
    let killed = try (1...9).first { step in
      try a.setting(["HARNESS_FAULT": "kill \(step)"]).attempt("transit done 2").errorText.contains("claims-pushed")
    }
    #expect(killed != nil)
    #expect(try a.claimNext("--resume") == 2)
  }

  @Test(arguments: KindOfStore.allCases) func aWriteThatClaimsRunsOnce(kind: KindOfStore) throws {
    let store = try sandbox.readyWork(2, in: kind).store
    var runs = 0
    for change in [{ (write: Transaction) in _ = try write.claimNextTask() }, { try $0.move(.task(1), to: .done) }] {
      try store.write {
        runs += 1
        try change($0)
      }
    }
    #expect(runs == 2)
    #expect(try sandbox.remoteClaims().map { $0["status"] } == ["done"])
  }

  @Test(arguments: [1, 2]) func aClaimRacesOnlyAClaimOfItsTask(rival: Int) throws {
    let a = try sandbox.readyWork(8, in: .branch)
    let tasks = try a.tasks
    let other = rival == 1 ? 1 : try #require(tasks.first { $0.id.shard != tasks[0].id.shard }?.number)
    let b = try sandbox.clone("b")
    let fetches = Mutex(0)
    var store = try a.store
    store.options.checkpoint = { name in
      guard name == "claims-fetched",
        fetches.withLock({
          $0 += 1
          return $0
        }) == 1
      else { return }
      try b.sh("transit claim \(other)")
    }
    let won = try store.claimNextTask()?.number
    #expect(fetches.withLock { $0 } == (rival == 1 ? 2 : 1))
    #expect((won == 1) == (rival != 1))
    #expect(try sandbox.remoteClaims().count == 2)
  }

  @Test func aClaimOfFormat2StaysHeldUntilItChanges() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    let old = try sandbox.clone("old")
    try old.sh("git switch -q transit-ids")
    try old.write(
      "work/\(a.task(1).id).json", #"{"holder": "ann", "since": "2029-01-01T00:00:00.000Z", "released": false}"#)
    try old.sh("git add work && git commit -qm Claim && git push -q")
    #expect(try a.at(0).claimNext("--as bob") == 2)
    #expect(try sandbox.remote.sh("git ls-tree --name-only transit-ids").contains("work"))
    try a.at(1).sh("transit claim 1 --as ann && transit move 1 ready-for-review --as ann")
    #expect(try !sandbox.remote.sh("git ls-tree --name-only transit-ids").contains("work"))
    #expect(try sandbox.clone("b").claim(on: 1)["state"] == "handed-over")
  }
}
