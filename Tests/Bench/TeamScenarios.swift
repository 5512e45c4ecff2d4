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
    func connections(of script: String) throws -> Int {
      try sh(": > ../connections && \(script)")
      try settle(".")
      return try sh("wc -l < ../connections").nonEmpty.flatMap { Int($0) } ?? 0
    }
    report("`sync` with nothing to send, \(kind)", count: try connections(of: "transit sync"), atMost: 1)
    report(
      "`sync` with changes, \(kind)", count: try connections(of: "transit move 6 spec --offline && transit sync"),
      atMost: 1)
    guard isShared else {
      try sh("transit claim 6 --lease 1h")
      return report("A holder's `comment`, \(kind)", count: try connections(of: "transit comment 6 Note"), atMost: 0)
    }
    report("`add`, number and task together", count: try connections(of: "transit add New"), atMost: 1)
    try sh("git config --global --unset transit.pushInterval && sleep 12 && : > ../connections")
    let start = Waiting.uptime
    for second in 1...30 {
      try Waiting.sleep(max(.zero, start + .seconds(second) - Waiting.uptime))
      try sh("transit edit 6 --meta k=\(second)")
    }
    let wait = try milliseconds { try settle(".") }
    report(
      "Pushes for 30 edits in 30 seconds", count: try sh("cat ../connections").lines.count { $0 == "receive-pack" },
      atMost: 4)
    report("Until the last is published", wait / 1000, atMost: 1, times: "limit", 15, unit: "s")
  }

  /// Has agents claim tasks on a shared board, leave three notes on each, hand it over and end it. Each works a second between.
  func tasksOfAgents() throws {
    try store.write { for task in tasks { try $0.move(task.id, to: .readyForImplementation) } }
    try publish()
    try sh("transit share && git push -q && git config --global --unset transit.pushInterval")
    let script = """
      id=$(transit next --claim --json | jq .displayId); for note in a b c; do sleep 1; transit comment $id $note; done
      sleep 1; transit move $id ready-for-review; sleep 1; transit done $id
      """
    for (agents, most) in [(1, 5.0), (8, 8.0)] {
      let places = (1...agents).map { "../agent\(agents)-\($0)" }
      for place in places {
        try sh("git clone -q ../remote.git \(place) && transit -C \(place) sync")
        try meter(place, delay: 0.2)
      }
      let loops = places.map { "(set -e; cd \($0); for n in 1 2 3; do \(script); done) &" }
      try sh(": > ../connections; { \(loops.joined(separator: " ")) wait; }")
      for place in places { try settle(place) }
      let (lines, count) = (try sh("cat ../connections").lines, Double(agents * 3))
      let who = agents == 1 ? "an agent's task" : "each task of 8 agents"
      report("Connections for \(who)", Double(lines.count) / count, atMost: 1, times: "limit", most, unit: "")
      if agents == 1 { report("Pushes for \(who)", count: lines.count { $0 == "receive-pack" } / 3, atMost: 3) }
    }
    try sh("transit sync && test $(transit list status:done --json | jq length) = 27")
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
