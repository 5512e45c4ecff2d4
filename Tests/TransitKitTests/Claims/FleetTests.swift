import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct FleetTests {
  /// One claimer, which notes each task that it finishes and hands it over. It ends when every task is handed over.
  ///
  /// It is killed once at a step of a claim, and once holding a lease. Those leases are short, so the tasks come back.
  private func claimer(_ index: Int, total: Int, root: String) -> String {
    """
    HARNESS_FAULT='kill \(1 + index % 6)' transit next --claim --lease 2s >/dev/null 2>&1
    until test "$(wc -l < \(root)/finished)" -ge \(total); do
      if ! answer=$(transit next --claim --lease 1h --fields displayId 2>>\(root)/said); then
        printf '%s\\n' "$answer" >> \(root)/refusals
        answer=
      fi
      task=$(echo "$answer" | tr -dc 0-9)
      if test -z "$task"; then
        # The limit only keeps a failure from hanging.
        test $(($(date +%s) - $(date -r \(root)/finished +%s))) -lt 300 || exit 2
        sleep 1
        continue
      fi
      transit move $task ready-for-review >/dev/null 2>>\(root)/said || exit 1
      echo $task >> \(root)/finished
    done
    """
  }

  @Test(arguments: KindOfStore.allCases) func aFleetDoesEachTaskOnce(kind: KindOfStore) throws {
    let total = knob("FLEET_TASKS", 12)
    let sandbox = try Sandbox()
    let first = try sandbox.readyWork(total, in: kind)
    let clones = try (0..<knob("FLEET_CLONES", 2)).map { try sandbox.clone("clone\($0)") }
    let places = try clones.enumerated().flatMap { index, clone in [clone, try clone.worktree("tree\(index)")] }
    try first.write("../finished", "")
    try first.write("../refusals", "")
    let scripts = places.enumerated().map { index, place in
      "cd \(place.path) && unset HARNESS_BACKGROUND\n" + claimer(index, total: total, root: sandbox.root)
    }
    let results = try first.together(scripts)
    let finished = try first.read("../finished").lines.compactMap { Int($0) }
    let complaints = try first.read("../said").lines.filter { !$0.isEmpty && !$0.hasPrefix("There is nothing to take") }
    #expect(results.filter { !$0.succeeded }.map(\.status) == [], "\(complaints.suffix(20))")
    #expect(complaints.filter { $0.contains("lost your claim") } == [])
    #expect(try first.read("../refusals") == "")
    #expect(finished.sorted() == Array(1...total))
    #expect(try first.claimNext() == nil)
    if kind == .shared { for clone in clones { try clone.settle() } }
  }
}
