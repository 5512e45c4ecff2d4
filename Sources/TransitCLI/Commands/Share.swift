import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

extension Command {
  static let share = Command(
    name: "share", summary: "Move the tasks to a board that every branch and clone shares",
    details:
      "Run it on the default branch, up to date. It publishes the history of .transit as the branch transit-tasks, and makes one "
      + "commit here that replaces the files with a marker. That commit can wait in a pull request. It is safe to repeat.",
    writes: true, example: "share"
  ) { call in
    try call.run(ShareStore()) { report in
      let place =
        report.remote.map { "on \($0)/transit-tasks" } ?? "and is published once there is a remote with a branch"
      return try report.lines(
        in: call.store, news: "The board is shared \(place).", commit: "replaces .transit with a marker")
    }
  }

  static let unshare = Command(
    name: "unshare", summary: "Move the tasks back beside the code",
    details:
      "Run it on the default branch, up to date. A note on transit-tasks stops other clones' writes, and their next sync takes "
      + "over what they had not published. It is safe to repeat.",
    writes: true, example: "unshare"
  ) { call in
    try call.run(UnshareStore()) {
      try $0.lines(in: call.store, news: "The tasks are in .transit, beside the code.", commit: "brings them back")
    }
  }

  static let path = Command(
    name: "path", summary: "Print the folder of the task files",
    details: "It is for grep and hand edits, on a shared board too.",
    staysLocal: true, example: "path"
  ) { call in
    try call.console.print(
      document: call.store.lastingRoot() + "/" + StorePath.root + (call.console.isJSON ? "" : "\n"))
  }

  static let refresh = Command(
    name: TaskStore.refreshVerb, summary: "Publish and refresh a shared board, in the background", staysLocal: true,
    example: "__refresh"
  ) { call in
    var options = call.options
    options.waitsToPublish = false
    options.takesOutboxes = false
    try TaskStore.refreshInBackground(
      at: call.namedFolder ?? ".", options: options,
      program: Host.executable(variables: options.environment) ?? "transit")
  }
}

extension SharingReport {
  fileprivate func lines(in store: TaskStore, news: String, commit: String) throws -> [Line] {
    let next =
      try branch.map {
        try store.isKeptByJujutsu
          ? ["The working change \(commit). Commit and push it with jj."]
          : ["One commit on \($0) \(commit). Push it, or open a pull request for it."]
      } ?? []
    return ([news] + next).map { Line($0) }
  }
}
