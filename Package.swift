// swift-tools-version: 6.0
import PackageDescription

/// One part of Transit, which may import the parts that it uses and those below them. docs/architecture.md says what each is for.
func part(_ name: String, uses parts: [String] = [], c libraries: [String] = [], resources: [Resource]? = nil) -> Target
{
  let dependencies = parts.map { "Transit" + $0 } + libraries.map { "CTransit" + $0 }
  return .target(name: "Transit" + name, dependencies: dependencies.map { .target(name: $0) }, resources: resources)
}

let foundations: [Target] = [
  .systemLibrary(name: "CTransitSystem"),
  .systemLibrary(
    name: "CTransitLibgit2", pkgConfig: "libgit2", providers: [.apt(["libgit2-dev"]), .brew(["libgit2"])]),
  .systemLibrary(
    name: "CTransitSQLite", pkgConfig: "sqlite3", providers: [.apt(["libsqlite3-dev"]), .brew(["sqlite"])]),
  .systemLibrary(
    name: "CTransitMarkdown", pkgConfig: "libcmark-gfm",
    providers: [.apt(["libcmark-gfm-dev", "libcmark-gfm-extensions-dev"]), .brew(["cmark-gfm"])]),
  .systemLibrary(
    name: "CTransitEvent", pkgConfig: "libevent", providers: [.apt(["libevent-dev"]), .brew(["libevent"])]),
  .systemLibrary(name: "CTransitCurl"),
  part("ASCII"),
  part("System", uses: ["ASCII"], c: ["System"]),
  part("Core", uses: ["ASCII"]),
  part("Git", uses: ["System"], c: ["Libgit2"]),
  part("Storage", uses: ["Core", "Git", "System"]),
]

let library: [Target] = [
  part("Reading", uses: ["Storage"], c: ["SQLite"]),
  part("Merging", uses: ["Storage"]),
  part("Writing", uses: ["Reading"]),
  part("Numbering", uses: ["Writing"]),
  part("Claims", uses: ["Numbering"]),
  part("Editing", uses: ["Claims"]),
  part("Sync", uses: ["Editing", "Merging"]),
  part("History", uses: ["Editing", "Merging"]),
  part("Import", uses: ["Editing", "Merging"]),
  part("Upkeep", uses: ["Import"]),
  part("Sharing", uses: ["Sync"]),
  part("Kit", uses: ["Sharing", "History", "Import", "Upkeep"]),
]

func assets(_ names: String...) -> [Resource] { names.map { .embedInCode("Assets/" + $0) } }

let pageAssets = assets("board.css", "board.js", "markdown.js", "page.js", "app.js")
let serverAssets = assets(
  "serve.css", "api.js", "state.js", "dialogs.js", "editing.js", "changes.js", "querybox.js", "dragging.js", "cards.js",
  "planning.js", "taskfields.js", "taskpage.js", "commands.js", "shell.js")

let frontEnds: [Target] = [
  part("Presentation", uses: ["Core"]),
  part("Terminal", uses: ["Core", "System"]),
  part("Markdown", c: ["Markdown"]),
  part("Intents", uses: ["Kit", "Presentation"]),
  part("Page", uses: ["Intents", "Markdown"], resources: pageAssets),
  part("HTTP", uses: ["Core", "System"], c: ["Event", "System"]),
  part("Server", uses: ["HTTP", "Page"], resources: serverAssets),
  part("MCP", uses: ["Page"]),
  part("Board", uses: ["Kit", "Markdown", "Presentation", "Terminal"]),
  part("Bridge", uses: ["Kit"], c: ["Curl"]),
  part("CLI", uses: ["Board", "Bridge", "MCP", "Server"]),
  .executableTarget(name: "transit", dependencies: ["TransitCLI"]),
]

let tests: [Target] = [
  .executableTarget(name: "transit-harness", dependencies: ["TransitCLI"], path: "Tests/Harness"),
  .executableTarget(
    name: "transit-bench", dependencies: ["TransitBoard"], path: "Tests/Bench", exclude: ["browser.py"]),
  .target(name: "TransitMergeModel", dependencies: ["TransitCore"], path: "Tests/MergeModel", exclude: ["mutants.txt"]),
  .executableTarget(
    name: "transit-merge-soak", dependencies: ["TransitMergeModel", "TransitSystem"], path: "Tests/MergeSoak"),
  .testTarget(
    name: "TransitTests", dependencies: ["TransitCLI", "TransitMergeModel", "transit-harness"],
    exclude: ["Fixtures", "Transcripts", "Fuzzing/main.swift"]),
]

/// It shares its checks with the tests and links only with libFuzzer, so Scripts/fuzz builds it in their place.
let fuzzer = Target.executableTarget(
  name: "transit-fuzz", dependencies: ["TransitCLI"], path: "Tests/TransitTests/Fuzzing")
let isFuzzing = Context.environment["TRANSIT_FUZZ"] != nil

/// Has each target name every part below it. Each must come after those that it uses.
///
/// SwiftPM rebuilds a module only when one that it names has changed. A build after a pull could otherwise mix two
/// layouts of one type, and the program would crash.
func namingAllBelow(_ targets: [Target]) -> [Target] {
  var below: [String: Set<String>] = [:]
  for target in targets {
    let named = Set(target.dependencies.compactMap(name(of:)))
    let all = named.reduce(named) { $0.union(below[$1] ?? []) }
    below[target.name] = all.filter { $0.hasPrefix("Transit") }
    target.dependencies = all.sorted().map { .target(name: $0) }
  }
  return targets
}

func name(of dependency: Target.Dependency) -> String? {
  switch dependency {
  case .targetItem(let name, _), .byNameItem(let name, _): name
  default: nil
  }
}

let package = Package(
  name: "Transit",
  platforms: [.macOS(.v15)],
  products: [
    .library(name: "TransitKit", targets: ["TransitKit", "TransitCore"]),
    .executable(name: "transit", targets: ["transit"]),
  ],
  targets: namingAllBelow(foundations + library + frontEnds + (isFuzzing ? [fuzzer] : tests))
)
