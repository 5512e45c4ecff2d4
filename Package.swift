// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "Transit",
  platforms: [.macOS(.v15)],
  products: [
    .library(name: "TransitKit", targets: ["TransitKit", "TransitCore"]),
    .executable(name: "transit", targets: ["transit"]),
  ],
  targets: [
    .systemLibrary(name: "CTransitSystem"),
    .systemLibrary(
      name: "CTransitLibgit2", pkgConfig: "libgit2", providers: [.apt(["libgit2-dev"]), .brew(["libgit2"])]),
    .systemLibrary(
      name: "CTransitSQLite", pkgConfig: "sqlite3", providers: [.apt(["libsqlite3-dev"]), .brew(["sqlite"])]),
    .target(name: "TransitASCII"),
    .target(name: "TransitSystem", dependencies: ["CTransitSystem", "TransitASCII"]),
    .target(name: "TransitCore", dependencies: ["TransitASCII"]),
    .target(name: "TransitGit", dependencies: ["CTransitLibgit2", "TransitSystem"]),
    .target(name: "TransitKit", dependencies: ["TransitCore", "TransitGit", "CTransitSQLite", "TransitSystem"]),
    .target(name: "TransitTerminal", dependencies: ["TransitCore", "TransitSystem"]),
    .target(name: "TransitIntents", dependencies: ["TransitKit"]),
    .target(
      name: "TransitPage", dependencies: ["TransitBoard", "TransitIntents", "TransitKit"],
      resources: ["board.css", "board.js", "page.js", "app.js"].map { .embedInCode("Assets/" + $0) }),
    .target(name: "TransitBoard", dependencies: ["TransitTerminal", "TransitKit", "TransitSystem"]),
    .target(name: "TransitMCP", dependencies: ["TransitIntents", "TransitKit", "TransitPage", "TransitSystem"]),
    .target(name: "TransitImport", dependencies: ["TransitIntents", "TransitKit", "TransitSystem"]),
    .target(
      name: "TransitCLI",
      dependencies: [
        "TransitTerminal", "TransitBoard", "TransitImport", "TransitIntents", "TransitKit", "TransitMCP", "TransitPage",
        "TransitSystem",
      ]),
    .executableTarget(name: "transit", dependencies: ["TransitCLI", "TransitSystem"]),
    .executableTarget(
      name: "transit-harness", dependencies: ["TransitCLI", "TransitKit", "TransitSystem"], path: "Tests/Harness"),
    .executableTarget(
      name: "transit-bench", dependencies: ["TransitTerminal", "TransitBoard", "TransitKit", "TransitSystem"],
      path: "Tests/Bench"),
    .testTarget(
      name: "TransitTests", dependencies: ["TransitCLI", "transit-harness"], exclude: ["Fixtures", "Transcripts"]),
  ]
)
