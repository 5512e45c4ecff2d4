import TransitKit
import TransitSystem

/// Something that a store can have many of: how to make them, and a command that reads them all.
struct Growth {
  let name: String
  /// Whether the store first needs one task for each.
  var needsTasks = false
  /// The items of one batch that makes a number of them.
  let making: (Int) -> [JSON]
  let reading: String

  static var all: [Growth] {
    [
      Growth(name: "Subtasks", making: each { item("create-task", newTask($0, parent: 1)) }, reading: "list --tree"),
      Growth(name: "Links of one task", needsTasks: true, making: links, reading: "show 1"),
      Growth(
        name: "A chain of blockers", needsTasks: true,
        making: each { item("update-task", ["task": JSON($0 + 1), "addBlockers": [JSON($0)]]) }, reading: "graph"),
      Growth(
        name: "Milestones", making: each { item("create-milestone", ["name": .string("Milestone \($0)")]) },
        reading: "milestone list"),
      Growth(
        name: "Ranks", needsTasks: true,
        making: each { item("update-task", ["task": JSON($0 + 1), "rankBefore": JSON($0)]) },
        reading: "list"),
      Growth(name: "Labels of one task", making: labels, reading: "list --group label"),
      Growth(name: "Checklist items", making: checklist, reading: "show 1"),
      Growth(
        name: "Claims", needsTasks: true, making: each { item("claim-task", ["task": JSON($0 + 1)]) }, reading: "claims"
      ),
      Growth(
        name: "Projects",
        making: each { item("create-project", ["name": .string("Project \($0)"), "description": "x"]) },
        reading: "project list"),
      Growth(
        name: "Comments on one task", making: each { item("add-comment", ["task": 1, "text": .string("Note \($0)")]) },
        reading: "show 1"),
    ]
  }

  static func each(_ item: @escaping (Int) -> JSON) -> (Int) -> [JSON] { { count in (1...count).map(item) } }
  static func item(_ intent: String, _ input: JSON) -> JSON { ["intent": .string(intent), "input": input] }

  static func newTask(_ index: Int, parent: Int? = nil) -> JSON {
    ["name": .string("Task \(index)"), "type": "chore", "parentId": JSON(parent)]
  }

  private static func links(_ count: Int) -> [JSON] {
    let links: [JSON] = (1...count).map { ["kind": "relates-to", "task": JSON($0 + 1)] }
    return [item("update-task", ["task": 1, "addLinks": .array(links)])]
  }

  private static func labels(_ count: Int) -> [JSON] {
    [item("update-task", ["task": 1, "labels": JSON((1...count).map { "label\($0)" })])]
  }

  private static func checklist(_ count: Int) -> [JSON] {
    [item("update-task", ["task": 1, "addItems": JSON((1...count).map { "Step \($0)" })])]
  }
}

/// What one process took.
struct Cost {
  let milliseconds: Double
  let megabytes: Double

  /// Prints a row of the growth table: this cost at N, and another at 10 N.
  func report(_ what: String, growingTo large: Cost) {
    let ratios = [large.milliseconds / milliseconds, large.megabytes / megabytes]
    let figures = [milliseconds, large.milliseconds, ratios[0], megabytes, large.megabytes, ratios[1]]
    let verdict = ratios.allSatisfy { $0 <= 12 } ? "met" : "**missed**"
    say("| " + ([what] + figures.map { rounded($0, toParts: 10) } + [verdict]).joined(separator: " | ") + " |")
  }
}

/// The costs of a write and of a read, in a store of some size.
typealias Costs = (making: Cost, reading: Cost)

extension Fixture {
  func grow(_ growth: Growth, to count: Int) throws -> Costs {
    try sh("transit add First")
    if growth.needsTasks { _ = try batch((1...count).map { Growth.item("create-task", Growth.newTask($0)) }) }
    return (try batch(growth.making(count)), try typicalCost(of: growth.reading))
  }

  /// No batch makes views, so this times one more among many.
  func growViews(to count: Int) throws -> Costs {
    try store.write { for index in 1...count { try $0.saveView("view\(index)", query: "type:bug") } }
    return (try cost(of: "view save extra type:chore"), try typicalCost(of: "view list"))
  }

  /// Each comment is a commit, and the remote has moved on.
  func growBacklog(to count: Int) throws -> Costs {
    try sh("transit add First && git config core.fsync none")
    try publish()
    try sh("git clone -q ../remote.git ../other && cd ../other && transit comment 1 Theirs && transit sync")
    let store = try store
    for index in 1...count { try store.write { try $0.comment(on: .task(1), "Note \(index)") } }
    return (try cost(of: "sync"), try typicalCost(of: "log -n 1"))
  }

  /// Has every task of a chain of blockers wait for one more.
  func growChain(to count: Int) throws -> Costs {
    try sh("transit add First -t bug")
    _ = try batch((1...count).map { Growth.item("create-task", Growth.newTask($0)) })
    _ = try batch((2...count).map { Growth.item("update-task", ["task": JSON($0 + 1), "addBlockers": [JSON($0)]]) })
    return (try cost(of: "edit --where type:chore --blocked-by 1"), try typicalCost(of: "list is:blocked"))
  }

  func batchOfComments() throws {
    try sh("transit add First")
    // Each result has the whole thread, so this reaches the limit on results, and is refused.
    let items = (1...count).map { Growth.item("add-comment", ["task": 1, "text": .string("Note \($0)")]) }
    let cost = try cost(of: "intent batch | grep -q 'larger than the limit'", input: JSON.array(items).line())
    report("Its peak memory", cost.megabytes, atMost: 1, times: "limit", 60, unit: "MB")
  }

  private func batch(_ items: [JSON]) throws -> Cost {
    let batch: JSON = ["fields": ["displayId"], "items": .array(items)]
    return try cost(of: "intent batch", input: batch.line())
  }

  private func typicalCost(of arguments: String) throws -> Cost {
    try (1...5).map { _ in try cost(of: arguments) }.sorted { $0.milliseconds < $1.milliseconds }[2]
  }

  private func cost(of arguments: String, input: [UInt8] = []) throws -> Cost {
    let elapsed = try milliseconds { try sh("/usr/bin/time -q -o ../memory -f %M transit \(arguments)", input: input) }
    return Cost(milliseconds: elapsed, megabytes: (Double(try sh("cat ../memory")) ?? .infinity) / 1000)
  }
}
