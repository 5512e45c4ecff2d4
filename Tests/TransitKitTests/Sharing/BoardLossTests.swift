import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// A board that has lost commits on the remote, where someone may have purged a secret.
@Suite struct BoardLossTests {
  private let sandbox: Sandbox
  private let a: Clone
  /// The remote's tip before the secret was written.
  private let clean: String

  private static let accidents = [
    "git update-ref refs/heads/transit-tasks $CLEAN", "git update-ref -d refs/heads/transit-tasks",
    "git update-ref refs/heads/transit-tasks $(git commit-tree -m Purged $CLEAN^{tree})",
  ]

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.started(.shared, tasks: "one", "two")
    try a.sh("transit edit 1 -d 'First line' && transit sync")
    clean = try a.remoteBoard
    try a.sh(
      "transit edit 1 -d 'First line\nThe password is hunter2' --meta key=hunter2 --label hunter2 --name 'one hunter2'")
    try a.sh("transit comment 2 hunter2 && transit add 'rotate hunter2' && transit sync")
  }

  private func purge(_ accident: String = accidents[0]) throws {
    try sandbox.remote.setting(["CLEAN": clean]).sh(accident)
  }

  /// Whether any object that the remote's refs lead to has the secret, in its content or as a name.
  private var isSecretPublished: Bool {
    get throws {
      try sandbox.remote.attempt("git rev-list --objects --all | cut -c1-40 | git cat-file --batch | grep -aq hunter2")
        .succeeded
    }
  }

  @Test(arguments: accidents, ["sync", "done 2 --wait", "claim 2", "edit 2 --label x && transit list", "unshare"])
  func nothingIsPublished(accident: String, command: String) throws {
    #expect(try isSecretPublished)
    try purge(accident)
    let left = try a.remoteBoard
    _ = try a.setting(["HARNESS_BACKGROUND": "on"]).attempt("transit " + command)
    try a.settle()
    #expect(try a.remoteBoard == left)
    #expect(try !isSecretPublished)
    let error = try a.json("sync")
    #expect(error["error"] == "NEEDS_GIT")
    #expect(error["hint"].string?.contains("add T-3") == true)
  }

  @Test(arguments: accidents) func restoringPutsItBackForEveryone(accident: String) throws {
    let b = try sandbox.clone("b").quiet
    try b.sh("transit sync")
    try purge(accident)
    try a.sh("transit sync --restore")
    try b.sh("transit done 2 && transit sync")
    #expect(try sandbox.clone("c").quiet.numbers("list --sort number") == [1, 3])
  }

  @Test func restoringKeepsWhatWasPublishedSinceTheLoss() throws {
    let b = try sandbox.clone("b").quiet
    try b.sh("transit sync")
    try purge()
    try sandbox.clone("c").quiet.sh("transit add later --wait")
    try a.sh("transit sync --restore")
    try b.sh("transit sync")
    #expect(try b.numbers("list --sort number") == [1, 2, 3, 4])
  }

  @Test(arguments: [accidents[0], accidents[2]])
  func acceptingKeepsOnlyWhatWasNeverPublished(accident: String) throws {
    try a.sh("transit edit 1 --priority high --label mine --item 'My step' && transit comment 1 'My note'")
    try a.sh("transit add mine && transit comment 3 'On the purged task' && transit done 2")
    try purge(accident)
    try a.sh("transit sync --accept")
    #expect(try !isSecretPublished)
    let b = try sandbox.clone("b").quiet
    let first = try b.json("show 1")
    #expect([first["name"], first["priority"], first["labels"]] == ["one", "high", ["mine"]])
    #expect(first["description"].string?.lines.filter { !$0.isEmpty } == ["First line", "- [ ] My step"])
    #expect(first["comments"].array?.map { $0["text"] } == ["My note"])
    #expect(try b.json("show 2")["status"] == "done")
    #expect(try b.json("show 3")["comments"].array?.map { $0["text"] } == ["On the purged task"])
    #expect(try b.json("show 4")["name"] == "mine")
    try a.sh("transit check && transit sync")
  }

  @Test func acceptingLeavesOutRemovedWordsThatWereReworded() throws {
    try a.sh("transit edit 1 --name 'one hunter2, urgent' -d 'First line\nThe password was hunter2'")
    try purge()
    #expect(try a.warnings("sync --accept").contains("without the text that was removed"))
    #expect(try !isSecretPublished)
    #expect(try a.json("show 1")["name"] == "one …, urgent")
  }

  @Test(arguments: accidents, ["git remote set-url origin", "git remote remove origin && git remote add other"])
  func anotherNameOrAddressPublishesNothingEither(accident: String, change: String) throws {
    try purge(accident)
    try a.sh("\(change) file://\(sandbox.remote.path)/")
    #expect(try a.json("sync")["error"] == "NEEDS_GIT")
    #expect(try !isSecretPublished)
  }

  @Test func acceptingLeavesOutWhatTransitHasCopied() throws {
    try a.sh("transit view save leak 'label:old hunter2' && transit milestone add hunter2 && transit sync")
    try a.sh("transit start 3 --branch --offline && transit view save leak 'label:new hunter2'")
    try a.sh("transit add mine --milestone hunter2")
    try purge()
    try a.sh("transit sync --accept")
    #expect(try !isSecretPublished)
    #expect(try a.json("check")["problems"] == [])
  }

  @Test func acceptingBringsBackAnEditThatLostToWhatWasRemoved() throws {
    let b = try sandbox.clone("b").quiet
    try b.at(0).sh("transit edit 2 --name mine --offline")
    try a.at(9).sh("transit edit 2 --name hunter2 --wait")
    _ = try sandbox.withRemote(that: .refusesPushes) { try b.attempt("transit sync") }
    try purge()
    try b.sh("transit sync --accept")
    #expect(try !isSecretPublished)
    #expect(try b.json("show 2")["name"] == "mine")
  }

  @Test func acceptingADeletionPublishesNoOldText() throws {
    try purge(Self.accidents[1])
    try a.sh("transit add mine && transit sync --accept")
    #expect(try !isSecretPublished)
    #expect(try a.json("list").array?.map { $0["name"] } == ["mine"])
  }

  @Test func aPurgeIsSeenAfterASyncThatWasKilledOnceItHadPushed() throws {
    for step in 1... {
      let tip = try a.remoteBoard
      let result = try a.attempt("transit comment 1 secret\(step) && HARNESS_FAULT='kill \(step)' transit sync")
      guard try a.remoteBoard != tip else {
        try a.sh("transit sync")
        continue
      }
      #expect(result.errorText.contains("fault at"))
      try sandbox.remote.sh("git update-ref refs/heads/transit-tasks " + tip)
      #expect(try a.json("sync")["error"] == "NEEDS_GIT")
      return
    }
  }

  @Test func theCounterIsStillRepairedUnasked() throws {
    try sandbox.remote.sh("git update-ref -d refs/heads/transit-ids")
    #expect(try a.json("add four")["displayId"] == 4)
    #expect(try sandbox.remote.sh("git rev-parse -q --verify transit-ids") != "")
  }
}
