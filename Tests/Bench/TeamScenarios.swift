import TransitKit
import TransitSystem

/// Scenarios in which the remote's delay, or the number of connections to it, is what counts.
extension Fixture {
  func sharedBoardWithSlowRemote() throws {
    try publish()
    try sh("transit share && git push -q")
    try meter(".", delay: 1)
    try sh("git config transit.refresh 0")
    let moves = try race(
      rounds: 41,
      ["", " --offline"].enumerated().map { turn, option in
        { _ in try time("transit move 6 \(turn == 0 ? "spec" : "idea")" + option) }
      })
    report("`move`", moves[0], atMost: 1.2, times: "`--offline`", moves[1])
    let lists = try race(rounds: 41, "transit list", "transit list --offline")
    report("`list`", lists[0], atMost: 1.2, times: "`--offline`", lists[1])
    try sh("transit sync")
  }

  func connections(onSharedBoard isShared: Bool) throws {
    let kind = isShared ? "shared board" : "beside the code"
    try publish()
    if isShared { try sh("transit share && git push -q && transit sync") }
    try meter(".", delay: 0)
    let cases = [
      ("nothing to send", "true"), ("changes", "transit move 6 spec --offline"),
      ("numbering too", "transit add New --offline"),
    ]
    for (index, (title, script)) in cases.enumerated() {
      try sh("\(script) && : > ../connections && transit sync")
      report("`sync` with \(title), \(kind)", count: try sh("cat ../connections").lines.count, atMost: index + 1)
    }
  }

  /// Drains the ready tasks with one claimer, then with 16 in 16 clones. Each connection takes half a second more.
  func claims(onSharedBoard isShared: Bool) throws {
    let kind = isShared ? "shared board" : "beside the code"
    let alone = 15
    let together = 240
    try store.write { transaction in
      for (index, task) in tasks.enumerated() {
        // The first task has subtasks, and so is never offered.
        try transaction.move(task.id, to: (1...alone + together).contains(index) ? .readyForImplementation : .idea)
      }
    }
    try publish()
    if isShared { try sh("transit share && git push -q") }
    let places = try (0..<16).map { index in
      try sh("git clone -q ../remote.git ../clone\(index) && transit -C ../clone\(index) list")
      try meter("../clone\(index)", delay: 0.5)
      return "../clone\(index)"
    }
    let claim = "next --claim --lease 1h --json"
    let one = try measure("One claimer, \(kind)", claims: alone) {
      try sh("for n in $(seq \(alone)); do transit -C \(places[0]) \(claim); done")
    }
    let many = try measure("16 claimers, \(kind)", claims: together) {
      let loops = places.map { "while transit -C \($0) \(claim) | tee -a ../answers | grep -q taskId; do :; done &" }
      try sh("{ \(loops.joined(separator: " ")) wait; }")
    }
    figure("16 claimers, \(kind): times the claims of one", many / one)
    figure(
      "16 claimers, \(kind): claims that failed",
      Double(try sh("cat ../answers").lines.count { $0.contains("\"error\"") }))
    let held = try sh("git -C ../remote.git for-each-ref --format='%(contents)' refs/transit/claims").lines.count {
      $0.contains("\"holder\"")
    }
    guard held == alone + together else { throw Failure(description: "\(held) tasks were claimed") }
    for place in places where isShared { try sh("transit -C \(place) sync") }
  }

  /// Returns the claims a minute.
  private func measure(_ title: String, claims: Int, _ body: () throws -> Void) throws -> Double {
    try sh(": > ../connections")
    let rate = Double(claims) * 60_000 / (try milliseconds(body))
    let connections = try sh("cat ../connections").lines.count
    figure("\(title): claims a minute", rate)
    figure("\(title): connections per claim", Double(connections) / Double(claims))
    return rate
  }

  func publish() throws {
    try sh("git clone -q --bare . ../remote.git && git remote add origin ../remote.git && git fetch -q")
    try sh("git push -qu origin main && transit sync")
  }

  /// Makes each of a clone's connections wait for some seconds, and add a line to the file `connections`.
  private func meter(_ clone: String, delay: Double) throws {
    let script = "#!/bin/sh\necho $1 >> \(folder)/connections\n\(delay > 0 ? "sleep \(delay)\n" : "")exec git \"$@\"\n"
    try Files.write(script.bytes, to: folder + "/meter")
    try sh("chmod +x ../meter")
    for way in ["upload", "receive"] {
      try sh("git -C \(clone) config remote.origin.\(way)pack '\(folder)/meter \(way)-pack'")
    }
  }
}
