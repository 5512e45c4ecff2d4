import Synchronization

/// The workflow of the store that a call is for.
///
/// Records are decoded in many places, from files, commits and caches, and none may be read without it. So a call keeps it at
/// hand and does not pass it on. Each task then holds its own, and stays right after the call.
extension Workflow {
  private final class Scope: Sendable {
    let state: Mutex<(root: String?, workflow: Workflow)>

    init(root: String?, workflow: Workflow) { state = Mutex((root, workflow)) }
  }

  @TaskLocal private static var scope: Scope?

  /// Outside any call, it is the default one.
  package static var current: Workflow { scope?.state.withLock { $0.workflow } ?? .standard }

  /// Runs a front end's work, in which the workflow of the first store that it uses stays at hand between calls.
  package static func keeping<Value>(_ body: () throws -> Value) rethrows -> Value {
    try scope == nil ? $scope.withValue(Scope(root: nil, workflow: .standard), operation: body) : body()
  }

  /// Runs a call on the store in a folder.
  package static func serving<Value>(_ root: String, _ body: () throws -> Value) rethrows -> Value {
    let isSameStore = scope?.state.withLock { state in
      state.root = state.root ?? root
      return state.root == root
    }
    return try isSameStore == true ? body() : $scope.withValue(Scope(root: root, workflow: .standard), operation: body)
  }

  /// Has the call go by this one from here on, if the call is for the store in a folder.
  package func adopt(for root: String) { Self.scope?.state.withLock { if $0.root == root { $0.workflow = self } } }

  /// Runs work that goes by this one, such as a part of a call on another thread.
  package func applying<Value>(to body: () throws -> Value) rethrows -> Value {
    try Self.$scope.withValue(Scope(root: "", workflow: self), operation: body)
  }
}
