import TransitCore
import TransitGit

/// A shared board whose remote branch is fetched along with something else.
package struct FetchedBoard {
  let remote: SharedBoardRemote
  private let writer: Writer
  private let seen: ObjectID?

  /// Make it before the fetch. Nil for a store beside the code, and for a board without a remote.
  package init?(of writer: Writer) throws {
    guard writer.store.kind == .sharedBoard, let remote = try SharedBoardRemote(of: writer.store) else { return nil }
    self.remote = remote
    self.writer = writer
    seen = try remote.formerTip()
  }

  var tip: ObjectID? { get throws { try writer.store.objects.resolve(remote.branch.fetchedRef) } }

  /// Merges what was fetched, and returns what stood in the way of that.
  @discardableResult
  package func take() throws -> TransitError? {
    guard let tip = try tip else { return nil }
    do {
      let isNew = try tip != remote.seenTip()
      try Pacing(of: writer.store).note(rival: isNew)
      if isNew {
        guard try remote.content(of: tip) != .foreign else { return remote.foreignError }
        try bringIn(tip)
      }
      RefreshState(of: try writer.store.git.layout).noteRefresh(at: writer.store.surroundings.now())
      return nil
    } catch let error as TransitError {
      return error
    }
  }

  func bringIn(_ tip: ObjectID) throws {
    let branch = SharedBoardBranch(writer: writer, remote: remote, onLoss: .stop, seen: seen)
    writer.monitor.report(try branch.bringIn(tip).overrides)
  }
}
