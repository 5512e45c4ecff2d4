import Testing
import TransitKit

@testable import TransitTestSupport

/// Writes under the user's hooks, identity and signing.
@Suite struct CommitSettingsTests {
  let sandbox: Sandbox
  let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published()
  }

  @Test(arguments: ["", "exec "], ["git add . && git commit", "git commit -a"])
  func hooksBeforeACommitAreRefusedAndThoseAfterItWork(prefix: String, commit: String) throws {
    try a.store.addTask("one")
    try a.script(".git/hooks/pre-commit", "exec >../pre.json; \(prefix)transit --json abandon 1")
    #expect(try !a.attempt("echo x > code.txt && \(commit) -qm x").succeeded)
    #expect(try a.read("../pre.json").contains("REPOSITORY_BUSY"))
    try a.script(".git/hooks/post-commit", "\(prefix)transit done 1")
    try a.sh("rm .git/hooks/pre-commit && \(commit) -qm x")
    #expect(try a.sh("git log -2 --format=%s") == "chore(tasks): move T-1 to done (one)\nx")
    try a.expectSound()
  }

  @Test func aHookOfAnotherRepositoryDoesNotRedirectGit() throws {
    let other = try sandbox.repository("other")
    try a.setting(["GIT_DIR": other.path + "/.git", "GIT_INDEX_FILE": other.path + "/.git/index"]).sh("transit add one")
    try other.expectSound()
    try a.expectSound()
    #expect(try a.tasks.count == 1)
  }

  @Test func identityIsGitsOwn() throws {
    try a.write("../work.inc", "[user]\nname = Included\n")
    try a.sh(
      "git config --global 'includeIf.hasconfig:remote.*.url:/**.path' \(sandbox.root)/work.inc && transit add one")
    try a.setting(["GIT_AUTHOR_NAME": "From Environment"]).sh("transit add two")
    #expect(try a.sh("git log -2 --format=%an/%cn") == "From Environment/Included\nIncluded/Included")
    try a.sh("rm ../.gitconfig && git config user.useConfigOnly true")
    #expect(try a.json("done 1")["hint"].string?.contains("git config --global user.name") == true)
    try a.expectSound()
  }

  @Test func everyCommitIsSignedAndABrokenSignerChangesNothing() throws {
    try a.sh(
      "ssh-keygen -qt ed25519 -N '' -f ../key && git config gpg.format ssh && git config user.signingKey \(sandbox.root)/key"
    )
    try a.sh(
      "echo \"tester@example.com $(cat ../key.pub)\" > ../signers && git config gpg.ssh.allowedSignersFile ../signers && git config commit.gpgSign true"
    )
    try a.sh("transit add one")
    try sandbox.clone("b").sh("transit project add Other -d x && transit sync")
    try a.sh("transit sync && git verify-commit HEAD origin/transit-ids && git config gpg.ssh.program false")
    let before = try a.sh("git for-each-ref")
    for command in ["add two -p Web", "done 1"] { #expect(try a.json(command)["error"] == "GIT_FAILED") }
    #expect(try a.sh("git for-each-ref") == before)
    #expect(try a.tasks.map(\.status) == [.idea])
    try a.expectSound()
  }
}
