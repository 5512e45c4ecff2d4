// Times whole processes side by side with git and Taskwarrior, and prints Markdown tables.
// Usage: transit-bench EXECUTABLE [SCENARIO…]. A missed target is printed as missed; it is not a failure.
import TransitKit
import TransitSystem

let executable = Files.realPath(CommandLine.arguments.dropFirst().first ?? "") ?? "transit"
let chosen = CommandLine.arguments.dropFirst(2)
let folder = try Files.createTemporaryFolder(prefix: "/tmp/transit-bench-")
defer { if Host.variables["KEEP"] == nil { try? Files.removeTree(folder) } }

@MainActor func fixture(_ name: String, _ count: Int, hasSubtasks: Bool = false, populated: Bool = true) throws
  -> Fixture
{
  let fixture = try Fixture(in: folder, name: name, count: count, hasSubtasks: hasSubtasks, executable: executable)
  if populated { try fixture.populate() }
  // Git re-reads files that are as new as its index, which would flatter Transit.
  try fixture.sh("sync && sleep 1 && git status")
  return fixture
}

@MainActor func scenario(_ name: String, _ title: String, _ body: () throws -> Void) rethrows {
  guard chosen.isEmpty || chosen.contains(name) else { return }
  section(title)
  try body()
}

/// A store with subtasks, and Taskwarrior with the same tasks.
@MainActor func everydayFixture(_ name: String, _ count: Int) throws -> Fixture {
  let fixture = try fixture(name, count, hasSubtasks: true)
  try fixture.populateTaskwarrior()
  return fixture
}

say("| Transit | Measured | Against | Ratio | Target | |\n|---|---:|---|---:|---:|---|")
for (count, size) in [(100, "100"), (1000, "1,000"), (100_000, "100,000")] {
  try scenario("everyday-\(count)", "Reads and writes in turn, \(size) tasks") {
    let store = try everydayFixture("everyday-\(count)", count)
    try store.everydayBesideCode()
    if count == 100_000 {
      try store.runningPrograms()
      try store.planning()
    }
    try store.share()
    try store.everydayOnSharedBoard()
  }
}
try scenario("connections", "Connections to the remote") {
  try fixture("connections", 100, hasSubtasks: true).connections(onSharedBoard: false)
  try fixture("shared-connections", 100, hasSubtasks: true).connections(onSharedBoard: true)
  try fixture("fleet", 100).tasksOfAgents()
}
let small = try fixture("small", 100)
try scenario("100", "100 tasks") { try small.startUp() }
for (count, title) in [(10_000, "10,000 tasks"), (100_000, "100,000 tasks")] {
  try scenario(String(count), title) {
    let large = try fixture("tasks-\(count)", count)
    try large.populateTaskwarrior()
    try large.reads(beside: small)
    try large.writes()
    try large.batches()
    try large.syncs()
    guard count == 10_000 else { return }
    try large.keyPresses()
    try large.sh("transit share && transit list && sync && sleep 1 && git -C .git/transit/shared/files status")
    try large.listOnSharedBoard()
  }
}
try scenario("clone", "100 tasks and 20,000 commits") {
  let store = try fixture("clone", 100, hasSubtasks: true)
  try store.addHistory()
  try store.firstShow()
}
try scenario("history", "10,000 tasks and 20,000 commits") { try fixture("history", 10_000).history() }
try scenario("code", "30 tasks among 100,000 other files and 50,000 commits") {
  try fixture("code", 30).largeCodeBase()
}
try scenario("why", "Tasks and their code: 2,000 files, 50,000 commits and 50 tags") {
  try fixture("why", 1000).tasksAndCode()
}
try scenario("import", "Import") {
  let times = try [10_000, 100_000].map { try fixture("import-\($0)", $0, populated: false).importing() }
  report("`import`, 100000 tasks", times[1], atMost: 12, times: "10000 tasks", times[0])
  let projects = try [500, 5000].map {
    try fixture("projects-\($0)", 0, populated: false).importingProjects($0)
  }
  report("`import`, 5000 projects", projects[1], atMost: 12, times: "500 projects", projects[0])
  try fixture("refusals", 0, populated: false).refusals()
}
try scenario("comments", "A batch of 1,200 comments") { try fixture("comments", 1200).batchOfComments() }
try scenario("upkeep", "5,000 changes to 100 tasks") { try small.housekeeping() }
try scenario("shared", "A shared board of 1,000 tasks, with a remote that takes 1 s") {
  try fixture("shared", 1000, hasSubtasks: true).sharedBoardWithSlowRemote()
}
try scenario("claims", "Claims among 1,000 tasks") {
  try fixture("claims", 1000, hasSubtasks: true).claims(onSharedBoard: false)
  try fixture("shared-claims", 1000, hasSubtasks: true).claims(onSharedBoard: true)
}
if chosen.isEmpty || chosen.contains("growth") {
  say("\n| At 300 and 3,000 | ms | ms | Ratio | MB | MB | Ratio | |\n|---|---:|---:|---:|---:|---:|---:|---|")
  for growth in Growth.all {
    try compare(growth.name, making: "one batch", reading: growth.reading) { try $0.grow(growth, to: $1) }
  }
  try compare("Unpublished comments", making: "`sync` after another's", reading: "log -n 1") {
    try $0.growBacklog(to: $1)
  }
  try compare("A chain under `edit --where`", making: "one edit", reading: "list is:blocked") {
    try $0.growChain(to: $1)
  }
  try compare("Views", making: "one more", reading: "view list") { try $0.growViews(to: $1) }
}

@MainActor func compare(_ name: String, making: String, reading: String, _ grow: (Fixture, Int) throws -> Costs) throws
{
  let costs = try [300, 3000].map { count in
    try grow(fixture("growth-\(Fingerprint.of(name.bytes))-\(count)", 0, populated: false), count)
  }
  costs[0].making.report("\(name): \(making)", growingTo: costs[1].making)
  costs[0].reading.report("\(name): `\(reading)`", growingTo: costs[1].reading)
}
