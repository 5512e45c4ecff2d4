import TransitKit
import TransitSystem

extension Sandbox {
  /// A repository with some code, a remote, and a published shared board with the project Web and two tasks.
  func sharedBoard(_ name: String = "a", initOptions: String = "") throws -> Clone {
    let clone = try folder(name)
    try clone.sh("git init -q \(initOptions) && echo code > code.txt && git add . && git commit -qm code")
    try clone.sh(
      "git init -q --bare \(initOptions) \(remote.path) && git remote add origin ../remote.git && git push -qu origin main"
    )
    let store = try TaskStore.createShared(at: clone.path, options: clone.options)
    try store.addProject("Web", description: "The site")
    try clone.addTasks(2)
    try store.sync()
    return clone
  }
}

extension Sandbox {
  /// A clone `a` of a remote with some code, and a store that only the command line has touched.
  func started(_ kind: KindOfStore = .branch, tasks names: String...) throws -> Clone {
    let clone = try folder("a").quiet
    try clone.sh("git init -q && echo code > code.txt && git add . && git commit -qm code")
    try clone.sh(
      "git init -q --bare \(remote.path) && git remote add origin \(remote.path) && git push -qu origin main")
    try clone.sh("transit init" + (kind == .shared ? " --shared" : ""))
    for name in names { try clone.sh("transit add \(name.shellWord) -s ready-for-implementation") }
    try clone.sh("transit sync")
    return clone
  }
}

extension Clone {
  /// The clone with a command line that starts nothing in the background, as the library does not.
  var quiet: Clone { setting(["HARNESS_BACKGROUND": "off"]) }

  /// Waits until no background process is at work on the shared board.
  func settle() throws {
    let folder = try sh("git rev-parse --path-format=absolute --git-common-dir") + "/transit/refresh"
    guard try FileLock(folder + "/lock", patience: .seconds(120))?.holding({ true }) == true else {
      throw Failure(description: "The background process did not end")
    }
  }

  /// The tip of the remote's board.
  var remoteBoard: String { get throws { try sandbox.remote.sh("git rev-parse -q --verify transit-tasks || true") } }

  /// A task's file, from the root of the clone.
  func boardFile(of number: Int) throws -> String { try ".git/transit/shared/files/" + file(of: .task(number)) }
}
