import Testing
import TransitSystem

@testable import TransitKit
@testable import TransitTestSupport

@Suite struct CacheTests {
  /// Files that are written together have neighbouring inodes, like sizes and equal times.
  @Test func filesThatWereWrittenTogetherHaveDifferentStamps() throws {
    let folder = try Sandbox().folder("files")
    for size in 0..<2000 { try folder.write("\(size)", String(repeating: "x", count: size % 64 ^ 21)) }
    let stamps = (0..<2000).compactMap { Files.status("\(folder.path)/\($0)")?.stamp }
    #expect(Set(stamps).count == 2000)
  }

  @Test func answersAlwaysEqualWhatTheFilesSay() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    try a.store.write { for index in 1...12 { try $0.addTask("name\(100 + index)") } }
    try a.sh("transit sync && git branch other")
    let b = try sandbox.clone("b")
    var random = Seeded(11)
    var lock: SQLiteDatabase?
    for round in 200..<knob("CACHE_ROUNDS", 90) + 200 {
      let task = random.pick(try a.tasks)
      let file = try a.file(of: task)
      switch random.below(12) {
      case 0..<3:
        // In place, at the same size, in the same instant as the last reading, and with the old time put back.
        let old = try #require(Files.status(a.path + "/" + file))
        try a.write(file, a.read(file).replacing(task.name, with: "name\(round)"))
        let time = timespec(tv_sec: Int(old.modified / 1_000_000_000), tv_nsec: Int(old.modified % 1_000_000_000))
        utimensat(AT_FDCWD, a.path + "/" + file, [time, time], 0)
      case 3: try a.store.move(task, to: random.pick(TaskStatus.allCases))
      case 4: try a.store.comment(on: task, "name\(round)")
      case 5: try a.sh("transit commit && git switch -q \(random.pick(["main", "other"]))")
      case 6:
        try b.store.addTask("name\(round)")
        try b.store.sync()
        try a.sh("transit commit && git pull -q \(random.pick(["--rebase", "--no-rebase"])) origin main")
      case 7: try a.sh("rm -f .git/transit/*.sqlite")
      case 8, 9:
        let cache =
          a.path + "/.git/transit/" + (random.below(4) == 0 ? SearchIndex.fileName : ListingCache.fileName)
        guard var bytes = try Files.read(cache), !bytes.isEmpty else { break }
        if cache.hasSuffix(SearchIndex.fileName) || random.below(3) == 0 {
          bytes = random.pick([Array(bytes.prefix(5000)), "not a database".bytes])
        } else {
          for _ in 0..<60 { bytes[random.below(bytes.count)] ^= 0x10 }
        }
        try Files.write(bytes, to: cache)
      case 10:
        lock = try? SQLiteDatabase(
          a.path + "/.git/transit/" + random.pick([ListingCache.fileName, SearchIndex.fileName]), patience: 0
        )
        try? lock?.execute("BEGIN EXCLUSIVE")
      default: try a.sh("rm -rf .git/transit && touch .git/transit")
      }
      let inventory = try Inventory(StoreLocation(root: a.path, layout: nil))
      let truth = inventory.tasks.map(\.task)
      let one = random.pick(truth)
      let word = random.pick(truth).name
      let commented = inventory.entries.compactMap(\.record.comment).filter { $0.text == "name\(round)" }.map(\.taskID)
      #expect(try a.task(one.number ?? 0) == one, "round \(round)")
      #expect(try a.tasks == TaskOrder.number.sorted(truth.map(\.summary)), "round \(round)")
      #expect(
        try Set(a.store.search(word).map(\.id)) == Set(truth.filter { $0.name == word }.map(\.id)), "round \(round)")
      #expect(try Set(a.store.search("name\(round)").map(\.id)).isSuperset(of: commented), "round \(round)")
      lock = nil
      if Files.status(a.path + "/.git/transit")?.kind == .file { try Files.remove(a.path + "/.git/transit") }
    }
  }

  @Test func readingStartsNoGit() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && transit show 1 && transit move 1 spec")
    try a.script("../bin/git", "echo \"$@\" >> \(a.path)/../calls; exit 1")
    #expect(try a.sh("transit list && transit show 1 && transit search one && transit board").contains("spec"))
    #expect(try a.read("../calls") == "")
  }

  @Test func searchRanksAndForgives() throws {
    let a = try Sandbox().repository()
    try a.store.write {
      try $0.addTask("Other", details: TaskEdit { $0.description = "mentions a redirect in passing" })
      try $0.addTask("Login redirect", details: TaskEdit { $0.metadata = ["ci.run": "nightly"] })
      try $0.comment(on: $0.addTask("Café Straße Łódź"), "東京の地図を直す")
    }
    let expected: [String: [Int]] = [
      "redirect": [2, 1], "REDIR log": [2], "nightly": [2], "cafe": [3], "CAFE\u{301}": [3], "strasse lodz": [3],
      "地図": [3], "図地": [], "edirect": [],
      "\"": [], "login OR": [], "name:login": [], "-login*": [2], "NEAR(": [], "": [], "\u{0}login": [2],
    ]
    for (words, numbers) in expected { #expect(try a.store.search(words).map(\.number) == numbers, "\(words)") }
  }

  @Test func filtersAndOrdersCombine() throws {
    let a = try Sandbox().repository()
    try a.at(0).sh(
      "transit add a -t bug --label x --meta k=1 && transit add b --priority low --assignee Ann --meta k=2 --blocked-by 1"
    )
    try a.at(5).sh("transit add c -t chore --priority high && transit add d && transit done 4")
    try a.at(9).sh("transit move 1 3 ready-for-implementation")
    let expected = [
      "": "bca", "--all --sort number": "abcd", "-t bug -t chore --priority high": "c", "--status DONE": "d",
      "--meta k=1 --meta k=2": "ba",
      "--assignee ann": "b", "--label x": "a", "--since 2030-01-01T00:00:06": "ca", "--sort priority --limit 2": "cb",
      "--blocked": "b", "--ready": "ca",
    ]
    for (filter, names) in expected {
      #expect(try a.json("list " + filter).array?.compactMap { $0["name"].string }.joined() == names, "\(filter)")
    }
  }

  @Test func housekeepingPacksLooseObjectsInTheBackground() throws {
    let a = try Sandbox().repository()
    try a.sh("for n in $(seq 1500); do echo $n > f$n; done && git add . && git commit -qm loose")
    try a.sh("git config gc.auto 1 && git config --global --unset maintenance.auto")
    try a.store.write { for index in 1...250 { try $0.addTask("task \(index)") } }
    #expect(
      try Waiting.until(patience: .seconds(60)) {
        try a.sh("git count-objects; ls .git/gc.pid 2>/dev/null || true") == "0 objects, 0 kilobytes"
      })
  }
}
