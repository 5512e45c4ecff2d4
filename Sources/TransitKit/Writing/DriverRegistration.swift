import TransitCore
import TransitGit
import TransitSystem

/// The settings that make git merge a store's files with Transit. Git does not copy them to a clone.
package struct DriverRegistration {
  /// Every format's driver is registered, since a pull can bring an upgrade, and an old branch can be checked out.
  private static let keys = (1...StoreFormat.version).map { "merge.\(StoreFormat.driver(of: $0)).driver" }
  private let program: String

  init(program: String) { self.program = program }

  private static let copy = "transit/driver"

  /// If the program has moved, one on the `PATH` takes over, provided that it is Transit.
  private var command: String {
    func at(_ path: String) -> (String, String) { ("[ -x \(path) ]", path) }
    let onPath = ("transit version --json 2>/dev/null | grep -q formatVersion", "transit")
    let kept = Host.isInPassingCache(program) ? [at("\"$(git rev-parse --git-common-dir)/\(Self.copy)\"")] : []
    return GitFolder.driverCommand(running: [at(program.shellWord), onPath] + kept, verb: "merge-driver")
  }

  func isRegistered(in repository: Repository) throws -> Bool { try missingKeys(in: repository).isEmpty }

  func register(in repository: Repository) throws {
    let missing = try missingKeys(in: repository)
    if Host.isInPassingCache(program), !missing.isEmpty, let bytes = try Files.read(program, limit: 1 << 30) {
      let path = repository.layout.commonDirectory + "/" + Self.copy
      try Files.createFolder(path.parentPath)
      try Files.replace(path, with: bytes, via: "\(path).\(getpid())")
      try systemCall("allow", path) { chmod(path, 0o755) }
    }
    for key in missing { try repository.configure(key, command) }
  }

  private func missingKeys(in repository: Repository) throws -> [String] {
    let command = command
    return try Self.keys.filter { try repository.config[$0] != command }
  }
}
