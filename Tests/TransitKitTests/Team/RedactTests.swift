import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct RedactTests {
  private static let leak = """
    transit add 'Rotate hunter2secret' -d 'It is hunter2secret.' --label hunter2secret --meta hunter2secret=hunter2secret
    transit comment 1 'The password is hunter2secret' && transit view save leak hunter2secret
    echo 'pw=hunter2secret' | transit attach 1 - --name hunter2secret.txt && transit search hunter2secret
    """

  /// How often the secret is in what a repository's refs reach, names and messages included.
  private func mentions(in clone: Clone) throws -> String {
    try clone.sh("git log --all --text -p --format=%B | grep -c hunter2 || true")
  }

  @Test func itLeavesASharedBoardsWholeHistory() throws {
    let team = try Colleagues()
    try team.ann.sh(Self.leak)
    try team.exchange()
    try team.bob.sh("transit comment 2 'I used hunter2secret' && transit edit 4 --priority high")
    #expect(try team.ann.json("redact hunter2secret")["error"] == "PRECONDITION_FAILED")
    #expect(try mentions(in: team.sandbox.remote) != "0")
    #expect(try team.ann.sh("transit redact - --yes", input: "hunter2secret\n").contains("Change the secret anyway"))
    #expect(try team.bob.json("sync")["error"] == "NEEDS_GIT")
    #expect(try !team.bob.attempt("transit sync --restore").succeeded)
    try team.bob.sh("transit sync --accept")
    try team.exchange()
    for clone in [team.sandbox.remote, team.ann, team.bob] { #expect(try mentions(in: clone) == "0") }
    for clone in [team.ann, team.bob] {
      #expect(try clone.sh("grep -rl hunter2 .git; find .git -name '*hunter2*'") == "")
      #expect(try clone.notes(on: 2) == ["I used [redacted]"])
      #expect(try clone.task(4).name == "Rotate [redacted]" && clone.task(4).priority == .high)
      #expect(try clone.sh("transit check >&2 && transit attach 1 --get '[redacted].txt'") == "pw=[redacted]")
    }
  }

  @Test func aSecretInAnAttachmentIsNotPublishedAgain() throws {
    let team = try Colleagues()
    try team.ann.sh("echo pw=hunter2secret | transit attach 2 - --name env.txt")
    try team.exchange()
    try team.bob.sh("transit comment 1 'It is hunter2secret' && transit merge 2 --into 1")
    try team.bob.sh("GIT_AUTHOR_NAME=Guest GIT_AUTHOR_EMAIL=guest@example.com transit comment 1 Hello")
    try team.ann.sh("transit redact hunter2secret --yes")
    try team.bob.sh("transit sync --accept")
    #expect(try mentions(in: team.sandbox.remote) == "0")
    #expect(try team.bob.sh("transit attach 1 --get env.txt") == "pw=[redacted]" && team.bob.task(2).attachments == [])
    let authors = try team.sandbox.remote.sh("git log -2 --format=%an transit-tasks").lines
    #expect(authors[0] == "Guest" && authors[1] != "Guest")
  }

  @Test func noStampCanConfirmAGuess() throws {
    func stamps(of secret: String) throws -> String {
      let ann = try Colleagues().ann
      try ann.sh(
        "transit edit 1 --name 'a \(secret)' -d 'b\nc \(secret)' --label \(secret) && transit redact \(secret) --yes")
      // A write's id and time are left out, and so is its record's id.
      let hashes = #"s/(": ")[0-9a-z]{7}([^ ]*) [^ ]*/\1\2/; s/:[0-9a-z]{7}//; s/#.*//"#
      return try ann.sh("git grep -h @stamp refs/transit/tasks | sed -E \(hashes.shellWord)")
    }
    let first = try stamps(of: "hunter2secret")
    #expect(try first.lines.count == 3 && first == stamps(of: "another3secret"))
  }

  @Test func aSecretThatWasNeverPublishedStaysSo() throws {
    let team = try Colleagues()
    try team.ann.sh("transit comment 1 hunter2secret && transit comment 1 'The hunt…'")
    try team.ann.sh("printf hunter2secret | iconv -t utf-16 | transit attach 1 - --name wide.log")
    try team.ann.sh("transit redact hunter2secret --yes && transit sync")
    #expect(try team.sandbox.remote.sh("git cat-file --batch-all-objects --batch | grep -ac hunter2 || true") == "0")
    #expect(try team.ann.notes(on: 1).sorted() == ["The hunt…", "[redacted]"] && team.ann.task(1).attachments == [])
  }

  @Test func besideTheCodeItNamesTheCommits() throws {
    let team = try Colleagues(.branch)
    try team.ann.sh(Self.leak + " && transit edit 2 --name 'early hunter2secret'")
    try team.bob.at(9).sh("transit edit 2 --name late")
    try team.exchange()
    let before = try team.ann.head
    let report = try team.ann.json("redact hunter2secret")
    #expect(try team.ann.sh("git rev-parse HEAD^") == before)
    #expect(report["rewrittenCommits"] == 0 && report["commits"].array?.isEmpty == false)
    try team.exchange()
    for clone in [team.ann, team.bob] {
      #expect(try clone.sh("grep -rl hunter2 .transit; find .transit -name '*hunter2*'; transit check >&2") == "")
      #expect(try clone.json("search hunter2secret --all") == [])
    }
    #expect(try !team.ann.attempt("transit undo").succeeded)
  }

  @Test(arguments: [
    "comment 1 'It is hunter2secret'", "edit 1 --name 'It is hunter2secret'", "add 'It is hunter2secret'",
    "edit 1 --label hunter2secret", "attach 1 - --name env.txt",
  ])
  func aPushThatGotNoAnswerDoesNotBringItBack(change: String) throws {
    let team = try Colleagues()
    try team.sandbox.remote.script(
      "hooks/reference-transaction",
      "if [ $1 = committed ] && grep -q transit-tasks; then rm $0; mv HEAD HEAD.off; kill -9 $PPID; fi")
    let lost = try team.bob.setting(["HARNESS_BACKGROUND": "on"]).attempt(
      "transit \(change) --wait", input: "pw=hunter2secret")
    try team.bob.settle()
    try team.bob.sh("mv ../remote.git/HEAD.off ../remote.git/HEAD && transit comment 2 later --offline")
    #expect(try !lost.succeeded && mentions(in: team.sandbox.remote) != "0")
    try team.ann.sh("transit redact hunter2secret --yes")
    #expect(try team.bob.json("sync")["error"] == "NEEDS_GIT")
    try team.bob.sh("transit sync --accept")
    try team.exchange()
    for clone in [team.sandbox.remote, team.ann, team.bob] { #expect(try mentions(in: clone) == "0") }
    #expect(try team.ann.notes(on: 2) == ["later"] && team.bob.sh("transit check >&2") == "")
  }

  @Test func anEditThatLostItsRaceToARedactionIsPublished() throws {
    let team = try Colleagues()
    try team.bob.sh("transit edit 1 --name 'Bob has it'")
    try team.ann.sh("transit edit 1 -d 'It is hunter2secret' && transit sync && transit redact hunter2secret --yes")
    try team.exchange()
    #expect(try team.ann.task(1).name == "Bob has it" && team.bob.task(1).description == "It is [redacted]")
  }

  @Test(arguments: [
    ("edit 1 --unlabel old", "edit 1 --name Kept"), ("edit 1 --unlabel old", "edit 1 --unlabel other"),
    ("attach 1 ../key.bin", "attach 1 code.txt"),
  ])
  func aChangeIsNotTakenForAnotherOfTheSameSecond(published: String, unpublished: String) throws {
    let team = try Colleagues()
    let bob = team.bob.at(0)
    try bob.sh(
      "printf 'hunter2secret\\0' > ../key.bin && transit attach 2 code.txt --name first.txt && echo more >> code.txt")
    try bob.sh("transit edit 1 --label old --label other && transit comment 2 hunter2secret")
    try bob.sh("transit \(published) && transit sync && transit \(unpublished)")
    let before = try bob.task(1)
    try team.ann.sh("transit redact hunter2secret --yes")
    try bob.sh("transit sync --accept")
    let after = try bob.task(1)
    #expect(after.name == before.name && after.labels == before.labels)
    #expect(try after.attachments == before.attachments.filter { $0.name != "key.bin" } && mentions(in: bob) == "0")
  }

  @Test(arguments: [true, false]) func anEditByHandIsKnownByItsValue(wasPushed: Bool) throws {
    let team = try Colleagues()
    let bob = team.bob.setting(["GIT_AUTHOR_DATE": "2030-01-01T00:00:00Z"])
    let file = try bob.file(of: .task(1))
    let rename = { (name: String) in
      #"(cd .git/transit/shared/files && sed -i 's/^  "name": .*/  "name": "\#(name)",/' \#(file) && git commit -qam Edit)"#
    }
    let push = "git push -q ../remote.git refs/transit/tasks:refs/heads/transit-tasks"
    try bob.sh("\(rename("It is hunter2secret")) && \(wasPushed ? push : "transit sync && " + rename("Kept"))")
    try team.ann.sh("transit redact hunter2secret --yes")
    try bob.sh("transit sync --accept")
    #expect(
      try bob.task(1).name == (wasPushed ? "It is [redacted]" : "Kept") && mentions(in: team.sandbox.remote) == "0")
  }

  @Test(arguments: ["", "--no-commit"]) func aRemovalOfWhatIsRedactedCountsAsPublished(option: String) throws {
    let team = try Colleagues()
    try team.bob.sh("printf 'hunter2secret\\0' | transit attach 1 - --name key.bin && transit sync")
    try team.bob.sh("transit attach 1 --remove key.bin \(option) && transit edit 1 -d 'It is hunter2secret'")
    try team.bob.sh("git push -q ../remote.git refs/transit/tasks:refs/heads/transit-tasks")
    try team.ann.sh("transit redact hunter2secret --yes")
    let redacted = try team.ann.remoteBoard
    #expect(try !team.bob.sh("transit sync --accept 2>&1").contains("warning") && team.bob.remoteBoard == redacted)
  }

  @Test func aMilestoneIsNotTakenForItsNamesake() throws {
    let team = try Colleagues()
    let email = try team.bob.sh("git config user.email")
    try team.ann.at(0).sh("GIT_AUTHOR_EMAIL=\(email) transit milestone add M && transit comment 1 hunter2secret")
    try team.bob.at(9).sh("transit milestone add M --due 2031-03-01")
    try team.ann.sh("transit sync && transit redact hunter2secret --yes")
    try team.exchange()
    #expect(try team.ann.json("milestone show M")["dueDate"] == "2031-03-01")
  }

  @Test func aPushByGitCountsAsPublished() throws {
    let team = try Colleagues()
    try team.bob.sh("transit edit 1 --label keep && transit sync && transit edit 1 -d 'It is hunter2secret'")
    try team.bob.sh("printf 'hunter2secret\\0' | transit attach 2 - --name key.bin && transit edit 1 --unlabel keep")
    try team.bob.sh("git push -q ../remote.git refs/transit/tasks:refs/heads/transit-tasks")
    try team.bob.sh("transit edit 1 --label keep -d 'It is hunter2secret and more'")
    try team.ann.sh("transit redact hunter2secret --yes")
    #expect(try team.bob.sh("transit sync --accept 2>&1").contains("was removed, in: T-1."))
    #expect(try mentions(in: team.sandbox.remote) == "0" && team.bob.task(2).attachments == [])
    #expect(try team.bob.task(1).labels == ["keep"] && team.bob.task(1).description == "It is [redacted] and more")
  }

  @Test func anAttachmentGoesWithItsContent() throws {
    let team = try Colleagues()
    try team.ann.sh("printf 'hunter2\\0' | transit attach 1 - --name key.bin")
    try team.exchange()
    try team.ann.sh("transit attach 1 --remove key.bin && transit redact --attachment key.bin --yes")
    try team.bob.sh("transit sync --accept")
    for clone in [team.sandbox.remote, team.ann, team.bob] { #expect(try mentions(in: clone) == "0") }
    #expect(try team.bob.task(1).attachments == [])
  }

  @Test func anAttachmentStaysOutThoughAnEarlierChangeNeverArrived() throws {
    let team = try Colleagues()
    try team.bob.sh("transit comment 2 early && printf 'hunter2\\0' | transit attach 1 - --name key.bin")
    try team.bob.sh(
      """
      git worktree add -q --detach ../picked refs/transit/tasks~2 && cd ../picked
      git cherry-pick refs/transit/tasks && git push -q ../remote.git HEAD:refs/heads/transit-tasks
      """)
    try team.ann.sh("transit sync && transit redact --attachment key.bin --yes")
    try team.bob.sh("git worktree remove ../picked && transit sync --accept")
    for clone in [team.sandbox.remote, team.bob] { #expect(try mentions(in: clone) == "0") }
    #expect(try team.bob.task(1).attachments == [] && team.bob.notes(on: 2) == ["early"])
  }

  @Test func whatIsNowhereChangesNothing() throws {
    let a = try Colleagues().ann
    let before = try a.remoteBoard
    #expect(try a.json("redact absent --yes")["files"] == [])
    #expect(try a.json("redact one --yes")["error"] == "INVALID_INPUT")
    #expect(try a.remoteBoard == before)
  }
}
