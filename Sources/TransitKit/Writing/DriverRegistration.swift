import TransitCore
import TransitGit

/// The settings that make git merge a store's files with Transit. Git does not copy them to a clone.
package struct DriverRegistration {
  /// Every format's driver is registered, since a pull can bring an upgrade, and an old branch can be checked out.
  private static let keys = (1...StoreFormat.version).map { "merge.\(StoreFormat.driver(of: $0)).driver" }
  private let command: String

  init(program: String) { command = GitFolder.driverCommand(running: program.shellWord, verb: "merge-driver") }

  func isRegistered(in repository: Repository) throws -> Bool { try missingKeys(in: repository).isEmpty }

  func register(in repository: Repository) throws {
    for key in try missingKeys(in: repository) { try repository.configure(key, command) }
  }

  private func missingKeys(in repository: Repository) throws -> [String] {
    try Self.keys.filter { try repository.config[$0] != command }
  }
}
