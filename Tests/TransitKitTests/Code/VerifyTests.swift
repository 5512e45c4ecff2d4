import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct VerifyTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: CodeLayout.allCases) func itRecordsTheRunAndNotItsOutput(layout: CodeLayout) throws {
    let a = try sandbox.codeBase(layout)
    #expect(try a.verified(1) == nil)
    let result = try a.setting(["SECRET": "hunter2"]).attempt(
      "transit verify 1 --as 'Ann Lee' -- sh -c 'echo $SECRET; touch ~/ran; exit 7'")
    #expect(try result.status == 7 && result.text == "hunter2\n" && a.sh("rm ~/ran") == "")
    let record = try a.json("show 1")["verification"]
    #expect(
      record["command"] == "sh -c 'echo $SECRET; touch ~/ran; exit 7'" && record["status"] == 7
        && record["actor"] == "Ann Lee")
    #expect(try a.json("verify 2 -- echo noise")["verified"] == "passed")
    #expect(try a.json("list verified:failed").numbers == [1] && a.json("list verified:passed").numbers == [2])
    #expect(
      try a.sh("transit board --print").contains("✓ verified")
        && a.sh("transit show 1").contains("failed with the status 7"))
    #expect(try !a.sh("transit export").contains("hunter2") && !Files.exists(sandbox.root + "/ran"))
    #expect(try a.attempt("transit verify 3 -- no-such-program").status == 127 && a.verified(3) == nil)
    #expect(try a.attempt("transit verify 9 -- touch ~/ran").status == 1 && !Files.exists(sandbox.root + "/ran"))
  }

  @Test(arguments: ["", "--object-format=sha256"]) func theHashIsThatOfTheTreeWhichGitWouldCommit(options: String)
    throws
  {
    let a = try sandbox.repository(initOptions: options)
    try a.sh(
      "transit add One && git init -q \(options) inner && git -C inner commit -qm x --allow-empty && echo '*.txt text' > .gitattributes"
    )
    try a.sh(
      #"mkdir -p d/e && echo x > d/e/f && echo y > d/gone && echo z > swap && git add d swap && git commit -qm more"#)
    try a.sh(
      #"rm d/gone swap && mkdir swap && echo a > swap/a && printf 'a\r\n' > dos.txt && ln -s d link && chmod +x d/e/f"#)
    try a.sh(
      #"echo q > '"odd'"$(printf '\n\\')é" && echo junk > .git/info/exclude && touch junk && git rm -q --cached code.txt"#
    )
    let hash = try a.json("verify 1 -- true")["verification"]["code"].string
    if options.isEmpty {
      #expect(
        try hash
          == a.sh(
            "export GIT_INDEX_FILE=../index; git add -A 2>/dev/null && git rm -qr --cached .transit && git write-tree"))
    }
    try a.sh("git add -A 2>/dev/null && git commit -qm all")
    #expect(try a.verified(1) == "passed")
    try a.sh("touch inner/new")
    #expect(try a.verified(1) == "stale")
  }

  @Test(arguments: CodeLayout.allCases) func itGoesStaleWithTheCodeOfTheTasksBranch(layout: CodeLayout) throws {
    let a = try sandbox.codeBase(layout)
    try a.sh(
      "transit start 1 --branch && echo fix >> code.txt && transit verify 1 -- true && transit comment 1 Checked")
    for (step, state) in [
      ("git commit -qam Fix", "passed"), ("git commit -q --amend -m Reworded", "passed"),
      ("echo more >> code.txt", "stale"),
      ("git checkout -q code.txt", "passed"), ("touch new.txt", "stale"),
      ("git add new.txt && git commit -qm New", "stale"),
      ("git revert --no-edit HEAD", "passed"), ("git switch -qc other && work code.txt other Other", "passed"),
    ] {
      try a.sh(step)
      #expect(try a.verified(1) == state, "\(step)")
    }
  }

  @Test(
    arguments: CodeLayout.allCases,
    ["git merge -q --no-edit $b", "git merge -q --squash $b && git commit -qm Squashed", "git cherry-pick main..$b"])
  func itOutlastsAMergeOfThatCodeAndNoOther(layout: CodeLayout, merge: String) throws {
    let a = try sandbox.codeBase(layout)
    for (number, afterwards) in [(1, "true"), (2, "work late.txt late 'More for T-2'")] {
      try a.sh(
        "transit start \(number) --branch && work a\(number) x First && work b\(number) x Second && transit verify \(number) -- true && "
          + afterwards)
      try a.sh(
        "b=$(git branch --show-current); git switch -q main && work other\(number) x Other && \(merge) && git branch -qD $b"
      )
      try a.sh("work later\(number) x Later && git push -q && transit sync")
    }
    #expect(try [a.verified(1), a.verified(2)] == ["passed", "stale"])
    guard layout != .apart else { return }
    let b = try sandbox.clone("b").quiet
    #expect(try [b.verified(1), b.verified(2)] == ["passed", "stale"])
  }

  @Test(arguments: [
    ("work a x A && V && work b x B && git switch -q main && git merge -q -", "stale"),
    ("work a x A && V && work b x B && git switch -q main && git merge -q - && git branch -qd t-1-one", "stale"),
    ("echo x > a && V && work a '' A && git branch -m other", "stale"),
    ("echo x > a && V && rm a && git switch -q main && git branch -qD t-1-one", "stale"),
    ("work a x A && git switch -q main && git merge -q --no-ff --no-edit - && work b x B && V", "passed"),
    ("work a x A && git switch -q main && git merge -q --no-ff --no-edit - && work b x B && V && work c x C", "stale"),
    ("work a x A && git switch -q main && work b x B && git merge -q --squash - && git commit -qm S && V", "passed"),
    ("work a x A && git switch -q main && V", "stale"),
    ("work a x A && V && git switch -q main && git merge -q - && git switch -qc t-1-two && work b x B", "stale"),
    ("work a x A && git switch -qc t-1-two main && work b x B && V", "passed"),
    (
      "work a x A && V && git push -q origin HEAD && git switch -qc x main && GIT_COMMITTER_DATE=2099-01-01T00:00 work b x B && git push -qf origin x:t-1-one",
      "stale"
    ),
  ]) func onlyTestedCodeHasPassed(script: String, state: String) throws {
    let a = try sandbox.codeBase(.shared)
    try a.sh("V() { transit verify 1 -- true; }; git switch -qc t-1-one && " + script)
    #expect(try a.verified(1) == state)
  }

  @Test func aReviewerSeesWhatHasBeenPushedSince() throws {
    let a = try sandbox.codeBase(.shared)
    try a.sh(
      "transit start 1 --branch && work code.txt fix 'Fixes T-1' && transit verify 1 -- true && git push -qu origin HEAD && transit sync"
    )
    let b = try sandbox.clone("b").quiet
    try b.sh("git branch -q t-1-one origin/t-1-one")
    #expect(try b.sh("transit diff main...origin/t-1-one --format markdown").contains("verified: **passed**"))
    try a.sh("work code.txt more More && git push -q")
    try b.sh("git fetch -q")
    #expect(try b.verified(1) == "stale" && b.json("diff main...origin/t-1-one").array?.first?["verified"] == "stale")
    try b.sh("git switch -q --detach origin/t-1-one && transit verify 1 -- true && git switch -q main")
    #expect(try b.verified(1) == "passed")
  }

  @Test func whatTheCommandLeavesIsNoOtherCodeButWhatItChangesIs() throws {
    let a = try sandbox.codeBase(.beside)
    #expect(try a.json("verify 1 -- touch report.xml")["verified"] == "passed")
    #expect(try a.json("verify 3 -- sh -c 'echo again > report.xml'")["verified"] == "passed")
    try a.sh("rm report.xml")
    #expect(try a.verified(1) == "passed" && a.json("verify 2 -- sh -c 'echo x >> code.txt'")["verified"] == "stale")
  }

  @Test(arguments: CodeLayout.allCases) func aGateWantsAPassOnTheCodeAsItIs(layout: CodeLayout) throws {
    let a = try sandbox.codeBase(layout)
    try a.require("verified")
    for (step, cause) in [
      ("true", "not verified"), ("transit verify 1 -- false", "failed"),
      ("transit verify 1 -- true; touch new", "stale"),
    ] {
      _ = try a.attempt(step)
      let refusal = try a.json("move 1 review")
      #expect(refusal["error"] == "GATE_FAILED" && refusal["hint"].string?.contains(cause) == true, "\(step)")
    }
    try a.sh("transit verify 1 -- true && transit move 1 review")
  }

  @Test func aPullRequestCannotPassTheGateByHand() throws {
    let a = try sandbox.codeBase(.beside)
    try a.require("verified")
    try a.sh("git switch -qc work && transit verify 1 -- true && work code.txt more More")
    try a.sh("sed -i 's/\"ready-for-implementation\"/\"review\"/' \(a.file(of: .task(1))) && git commit -qam Move")
    #expect(try a.attempt("transit check --base main").text.contains("stale"))
  }

  @Test(.enabled(if: Confinement.available != nil)) func itWorksInASandbox() throws {
    try sandbox.allowConfinement()
    let a = try sandbox.codeBase(.shared)
    try a.confinedOutput("echo fix >> code.txt; transit verify 1 -- true; transit show 1 | grep -q passed")
    #expect(try a.verified(1) == "passed")
  }
}
