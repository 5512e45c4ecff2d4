import TransitGit

/// The setting that makes git merge a store's files with Transit. Git does not copy it to a clone.
package struct DriverRegistration {
  private static let key = "merge.transit.driver"
  private let command: String

  init(program: String) { command = GitFolder.driverCommand(running: program.shellWord, verb: "merge-driver") }

  package func isRegistered(in repository: Repository) throws -> Bool { try repository.config[Self.key] == command }

  package func register(in repository: Repository) throws {
    if try !isRegistered(in: repository) { try repository.configure(Self.key, command) }
  }
}
