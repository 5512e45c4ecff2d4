import Testing
import TransitKit

/// Clones `a` and `b` of one remote, which share T-1.
struct TwoClones {
  let sandbox: Sandbox
  let a: Clone
  let b: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published()
    try a.at(0).sh("transit add one && transit sync")
    b = try sandbox.clone("b")
    try b.sh("transit init")
  }

  var remoteTip: String { get throws { try sandbox.remote.sh("git rev-parse main") } }

  /// Has the remote refuse every push to main, until `b` merges a pull request.
  func protectMain() throws {
    try sandbox.remote.script(
      "hooks/update", "[ $1 != refs/heads/main ] || [ -e ../merging ] || { echo protected branch; exit 1; }")
  }

  /// Has `b` do what a forge's button does with a branch.
  func merge(_ branch: String, by button: String, message: String = "Triage (#1)") throws {
    let ways = [
      "squash": "git merge -q --squash origin/\(branch) && git commit -qm \(message.shellWord)",
      "rebase": "git switch -qd origin/\(branch) && git rebase -qf origin/main && git switch -qC main",
      "merge": "git merge -q --no-ff --no-edit origin/\(branch)",
    ]
    let way = try #require(ways[button])
    try b.sh("git pull -q origin main && git fetch -q && \(way)")
    try b.sh("touch ../merging && git push -q origin main && rm ../merging")
  }

  /// Another bare repository with the remote's branches.
  func copyRemote(to name: String) throws -> Clone {
    try sandbox.folder("").sh("git clone -q --bare remote.git \(name)")
    return try sandbox.folder(name)
  }
}

extension Clone {
  var mergeCount: String { get throws { try sh("git rev-list --merges --count HEAD") } }

  /// Commits a file of code.
  func commit(_ file: String, _ content: String = "x") throws {
    try write(file, content + "\n")
    try sh("git add \(file) && git commit -qm 'Change \(file)' \(file)")
  }

  /// The error of a sync; nil if it succeeds.
  func syncFailure(_ configure: (inout SyncOptions) -> Void = { _ in }) -> TransitError? {
    failure { try store.sync(SyncOptions(configure)) }
  }
}
