// swift-tools-version: 6.0
import PackageDescription

// In your own package, write the URL of Transit's repository here.
let transit = Context.environment["TRANSIT_URL"] ?? "https://example.com/transit.git"

let package = Package(
  name: "live-board",
  platforms: [.macOS(.v15)],
  dependencies: [.package(url: transit, branch: "main")],
  targets: [.executableTarget(name: "live-board", dependencies: [.product(name: "TransitKit", package: "transit")])]
)
