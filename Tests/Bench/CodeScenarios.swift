import TransitKit
import TransitSystem

extension Fixture {
  /// One commit in ten names a task, and one file in twenty has a TODO. `BASELINE` names an earlier build to compare `show` with.
  func tasksAndCode() throws {
    func file(_ index: Int, version: Int) -> (String, [UInt8]) {
      let lines = (0..<100).map { "let value\($0) = \($0 == 50 ? version : index * $0) // a line of file \(index)\n" }
      return (
        "src/\(index % 50)/\(index).swift",
        (lines.joined() + (index % 20 == 0 ? "// TODO(T-\(index / 20 + 1)): tidy\n" : "")).bytes
      )
    }
    try addCommits(
      (0..<50_000).lazy.map { number in
        let files = number == 0 ? (0..<2000).map { file($0, version: 0) } : [file(number % 2000, version: number)]
        return (
          "main", number % 10 == 0 ? "Fixes T-\(number / 10 % count + 1) (#\(number + 1))" : "change \(number)", files
        )
      })
    try sh("for n in $(seq 50); do git tag v1.$n HEAD~$((50000 - n * 990)); done; sleep 3; git status")
    figure("First `show`, with its indexing, in ms", try time("transit show 6"))
    for (what, place) in [
      ("an old line", "src/20/20.swift:1"), ("a line changed 1,000 commits ago", "src/0/1000.swift:51"),
    ] {
      let (path, line) = place.cut(at: ":") ?? (place, "")
      let times = try race(rounds: 5, "git blame -L\(line),\(line) " + path, "transit why " + place)
      report("`why`, \(what)", times[1], atMost: 1.5, times: "`git blame -L`", times[0])
    }
    let searches = try race("git grep -n -E (TODO|FIXME)\\(T-[0-9]+\\)", "transit todos")
    report("`todos`", searches[1], atMost: 1.5, times: "`git grep`", searches[0])
    for (what, message) in [("a commit", "More"), ("a commit that names the task", "More for T-6")] {
      let programs = ["transit"] + (Host.variables["BASELINE"].map { [$0] } ?? [])
      let times = try race(
        rounds: 21,
        programs.map { program in
          { _ in
            try sh("\(program) show 6")
            return try time(program + " show 6", after: "echo more >> code.txt && git commit -qam '\(message)'")
          }
        })
      guard times.count == 2 else {
        figure("`show` after \(what), in ms", times[0])
        continue
      }
      report("`show` after \(what)", times[0], atMost: 1.2, times: "the build before", times[1])
    }
  }
}
