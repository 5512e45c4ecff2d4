import TransitCore
import TransitGit
import TransitSystem

/// Who is asking: an actor in one worktree.
package struct Holder: Sendable {
  package let name: String
  let place: Place?
  /// Whether the name was given explicitly, which makes it the same holder in any worktree.
  let isNamed: Bool
  private let server: (locks: LifelongLocks, file: String)?

  /// - Parameters:
  ///   - name: The actor.
  ///   - layout: Its worktree.
  ///   - isNamed: Whether the name was given explicitly.
  ///   - locks: Those of the MCP server that it speaks through, if it does.
  init(_ name: String, in layout: RepositoryLayout?, isNamed: Bool, locks: LifelongLocks?) {
    self.name = name
    self.isNamed = isNamed
    // A worktree without names holds nothing, so it must not match a record that has no place.
    place = layout.flatMap(Place.init) ?? Place(clone: "", worktree: "")
    server = locks.flatMap { locks in layout.map { (locks, $0.sharedFolder + "/servers") } }
  }

  /// Whether a claim under its name is its own. Of a clone's MCP servers, the first to ask has it until that one ends.
  @discardableResult
  func take(_ record: ClaimRecord) -> Bool {
    guard let server else { return true }
    var fingerprint = Fingerprint()
    for word in [record.task.description, record.holder, record.since.description] { fingerprint.add(word) }
    return server.locks.take(fingerprint.value, in: server.file)
  }
}
