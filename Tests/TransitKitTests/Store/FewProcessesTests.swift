import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Shortcuts that spare a git process must give the answer that git would.
@Suite struct FewProcessesTests {
  @Test(arguments: [
    [:], ["TZ": "Asia/Kolkata"], ["TZ": "America/St_Johns"], ["GIT_AUTHOR_NAME": "Zoë Ann"],
    ["GIT_COMMITTER_EMAIL": "bot@example.com"], ["GIT_AUTHOR_NAME": " <Ann> Jr., "], ["GIT_AUTHOR_EMAIL": ""],
    ["EMAIL": "fallback@example.com"], ["GIT_AUTHOR_DATE": "2020-01-02T03:04:05+0230"],
    ["GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "author.name", "GIT_CONFIG_VALUE_0": "Only the author"],
    ["GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "committer.email", "GIT_CONFIG_VALUE_0": ""],
  ]) func aCommitIsSignedAsGitWouldSignIt(variables: [String: String]) throws {
    let a = try Sandbox().repository().setting(variables)
    try a.sh("transit add one && git commit -q --allow-empty -m theirs")
    let signatures = try a.sh("git log -2 --date=format:%z --format='%an|%ae|%ad|%cn|%ce|%cd'").lines
    #expect(signatures[1] == signatures[0])
  }

  @Test func showStartsNoGitAfterCommitsThatMentionNothing() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && echo a > code.txt && git commit -qam 'Start T-1' && transit show 1")
    try a.sh("transit move 1 spec && echo b > code.txt && git commit -qam Other && transit comment 1 note")
    try a.script("../bin/git", "echo \"$@\" >> \(a.path)/../calls; exit 1")
    #expect(try a.sh("transit show 1").contains("Start T-1"))
    #expect(try a.read("../calls") == "")
  }

  @Test func mentionsFollowCommitsAmendsAndResets() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && transit show 1 && echo a > code.txt && git commit -qam 'First of T-1'")
    #expect(try a.sh("transit move 1 spec && transit show 1").contains("First of T-1"))

    try a.sh("echo b > code.txt && git commit -qam Nothing && transit show 1 && git commit -q --amend -m 'Amends T-1'")
    #expect(try a.sh("transit show 1").contains("Amends T-1"))

    try a.sh("git reset -q --hard HEAD^ && echo c > code.txt && git commit -qam Nothing")
    #expect(try !a.sh("transit show 1").contains("Amends T-1"))
  }

  @Test func theFirstShowSearchesAllOfALongHistory() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && echo a > code.txt && git commit -qam 'Long ago, T-1'")
    try addCommits(7000, to: a)
    try a.sh("git switch -qc fix && echo b > code.txt && git commit -qam 'Lately, T-1'")
    try a.sh("git switch -q main && git merge -q --no-ff fix")

    let first = try a.attempt("transit show 1")
    #expect(first.text.contains("Lately, T-1"))
    #expect(first.text.contains("Long ago, T-1"))
    #expect(first.errorText == "")
  }

  private func addCommits(_ count: Int, to clone: Clone) throws {
    let commits = (0..<count).map { index in
      let parent = index == 0 ? "from refs/heads/main^0\n" : ""
      return "commit refs/heads/main\ncommitter T <t@example.com> 1900000000 +0000\ndata <<.\nchange\n.\n\(parent)"
        + "M 100644 inline code.txt\ndata <<.\n\(index)\n.\n"
    }
    try clone.sh("git fast-import --quiet && git reset -q --hard", input: commits.joined())
  }
}
