import TransitCore
import TransitGit

/// Who is asking: an actor in one worktree.
package struct Holder: Sendable {
  package let name: String
  let place: Place?
  /// Whether the name was given explicitly, which makes it the same holder in any worktree.
  let isNamed: Bool
  private let server: (claims: ServerClaims, file: String)?

  /// - Parameters:
  ///   - name: The actor.
  ///   - layout: Its worktree.
  ///   - isNamed: Whether the name was given explicitly.
  ///   - claims: Those of the MCP server that it speaks through, if it does.
  init(_ name: String, in layout: RepositoryLayout?, isNamed: Bool, server claims: ServerClaims?) {
    self.name = name
    self.isNamed = isNamed
    // A worktree without names holds nothing, so it must not match a record that has no place.
    place = layout.flatMap(Place.init) ?? Place(clone: "", worktree: "")
    server = claims.flatMap { claims in layout.map { (claims, $0.sharedFolder + "/servers") } }
  }

  /// The task that its server took last.
  var latestTask: RecordID? { server?.claims.latestTask(of: name) }

  /// Whether a claim under its name is its own, and not another server's.
  @discardableResult
  func take(_ record: ClaimRecord, isMaking: Bool = false) -> Bool {
    server.map { $0.claims.take(record, isMaking: isMaking, in: $0.file) } ?? true
  }

  func hasHeldThroughServer(_ task: RecordID) -> Bool { server?.claims.hasHeld(task, as: name) ?? false }
}
