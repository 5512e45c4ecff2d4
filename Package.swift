// swift-tools-version: 6.0
import PackageDescription

/// A module of Transit, which may import only what it uses. specs/architecture.md says what each is for.
///
/// SwiftPM rebuilds a module only when one that it names has changed, so each names all that are below it.
func module(_ name: String, uses modules: [String], c libraries: [String] = [], resources: [Resource]? = nil) -> Target
{
  let dependencies = modules.map { "Transit" + $0 } + libraries.map { "CTransit" + $0 }
  // On Linux, iconv is a part of the C library.
  return .target(
    name: "Transit" + name, dependencies: dependencies.map { .target(name: $0) }, resources: resources,
    linkerSettings: name == "System" ? [.linkedLibrary("iconv", .when(platforms: [.macOS]))] : nil)
}

let cLibraries: [Target] = [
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
  .systemLibrary(
    name: "CTransitWorkbook", pkgConfig: "minizip",
    providers: [.apt(["libminizip-dev", "libexpat1-dev"]), .brew(["minizip"])]),
  .systemLibrary(name: "CTransitCurl"),
]

let assets = [
  "board.css", "serve.css", "api.js", "app.js", "board.js", "cards.js", "changes.js", "commands.js", "dialogs.js",
  "dragging.js", "editing.js", "markdown.js", "page.js", "planning.js", "querybox.js", "shell.js", "sprints.js",
  "attachments.js", "comments.js", "inbox.js", "state.js",
  "taskfields.js", "taskpage.js",
]

let library = ["System", "Core", "Git", "Kit"]
let everything = library + ["Bridge", "API", "Web", "Terminal", "CLI"]

let modules: [Target] = [
  module("System", uses: [], c: ["System"]),
  module("Core", uses: ["System"], c: ["Markdown"]),
  module("Git", uses: ["System"], c: ["Libgit2"]),
  module("Kit", uses: ["System", "Core", "Git"], c: ["SQLite", "Workbook"]),
  module("Bridge", uses: library, c: ["Curl"]),
  module("API", uses: library),
  module(
    "Web", uses: library + ["API"], c: ["Event", "System"], resources: assets.map { .embedInCode("Assets/" + $0) }),
  module("Terminal", uses: library + ["API"]),
  module("CLI", uses: everything.dropLast()),
]

func targets(_ modules: [String]) -> [Target.Dependency] { modules.map { .target(name: "Transit" + $0) } }

let program = Target.executableTarget(name: "transit", dependencies: targets(everything))

/// Most tests also run the program, so each target needs all of it.
func testTarget(of module: String, excluding excluded: [String] = []) -> Target {
  .testTarget(
    name: "Transit\(module)Tests",
    dependencies: targets(everything + ["MergeModel", "TestSupport"]) + ["transit-harness"],
    exclude: excluded)
}

let tests: [Target] = [
  .executableTarget(name: "transit-harness", dependencies: targets(everything), path: "Tests/Harness"),
  .executableTarget(
    name: "transit-bench", dependencies: targets(library + ["API", "Terminal"]), path: "Tests/Bench",
    exclude: ["browser.py", "team.py"]),
  .target(
    name: "TransitMergeModel", dependencies: targets(["System", "Core"]), path: "Tests/MergeModel",
    exclude: ["mutants.txt"]),
  .executableTarget(
    name: "transit-merge-soak", dependencies: targets(["System", "Core", "MergeModel"]), path: "Tests/MergeSoak"),
  .target(
    name: "TransitTestSupport", dependencies: targets(library + ["API", "MergeModel"]), path: "Tests/Support"),
  .testTarget(name: "TransitSystemTests", dependencies: targets(["System"])),
  testTarget(of: "Core"), testTarget(of: "Git"), testTarget(of: "Kit"), testTarget(of: "Bridge"), testTarget(of: "API"),
  testTarget(of: "Web"),
  testTarget(of: "Terminal"), testTarget(of: "CLI", excluding: ["Transcripts", "Fuzzing/main.swift"]),
]

/// It shares its checks with the tests and links only with libFuzzer, so Scripts/fuzz builds it in their place.
let fuzzer = Target.executableTarget(
  name: "transit-fuzz", dependencies: targets(everything), path: "Tests/TransitCLITests/Fuzzing")
let isFuzzing = Context.environment["TRANSIT_FUZZ"] != nil

let package = Package(
  name: "Transit",
  platforms: [.macOS(.v15)],
  products: [
    .library(name: "TransitKit", targets: ["TransitKit", "TransitCore"]),
    .executable(name: "transit", targets: ["transit"]),
  ],
  targets: cLibraries + modules + [program] + (isFuzzing ? [fuzzer] : tests)
)

// `make test OPTIMIZED=1` builds the tests as a release, because whole modules compile more quickly than their files do.
// Optimising repays its time only in the modules where the tests spend theirs.
if Context.environment["TRANSIT_QUICK_TESTS"] != nil {
  let optimised = ["TransitSystem", "TransitCore", "TransitMergeModel"]
  for target in package.targets where target.type != .system && !optimised.contains(target.name) {
    target.swiftSettings = [.unsafeFlags(["-Onone"])]
  }
}
