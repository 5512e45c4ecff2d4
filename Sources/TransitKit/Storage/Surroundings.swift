import TransitCore
import TransitGit

/// The environment, the clock, chance and the network, as one call may use them.
package struct Surroundings: Sendable {
  package let variables: [String: String]
  package let now: @Sendable () -> Timestamp
  package let random: @Sendable () -> UInt64
  package let isOffline: Bool
  private let mayPrompt: Bool

  package init(
    variables: [String: String], isOffline: Bool, mayPrompt: Bool, now: @escaping @Sendable () -> Timestamp,
    random: @escaping @Sendable () -> UInt64
  ) {
    self.random = random
    self.variables = variables
    self.isOffline = isOffline
    self.mayPrompt = mayPrompt
    self.now = now
  }

  var finder: StoreFinder { StoreFinder(variables: variables) }

  func open(_ layout: RepositoryLayout, home: RepositoryLayout? = nil) -> Repository {
    Repository(layout, home: home, variables: variables, mayPrompt: mayPrompt) { [now] in now().seconds }
  }
}
