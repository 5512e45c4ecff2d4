import TransitCore
import TransitGit
import TransitSystem

/// The store's files as the entries of the outbox would leave them. Reads go by these in place of the real ones.
final class OutboxOverlay {
  /// By path. Nil is a file that is removed.
  fileprivate(set) var files: [String: [UInt8]?] = [:]
  fileprivate(set) var entries: [OutboxEntry] = []
}

/// Writes in a sandbox, where only the working tree can be changed.
extension Transactor {
  /// Has the call's reads show the entries that have not been taken in. Apart from the code, only a sandbox shows them.
  func showOutbox() throws {
    guard let tree = context.code.layout, case let outbox = Outbox(in: tree),
      case let paths = try outbox.paths(untakenBy: context.store.location), !paths.isEmpty,
      context.code.isBesideStore || context.store.isSandboxed
    else { return }
    // The entries are read before the store, so one that is taken in meanwhile is seen in one of the two.
    let entries = paths.compactMap { path -> OutboxEntry? in
      do throws(FileProblem) {
        guard let file = try outbox.file(at: path) else { return nil }
        return try OutboxEntry(file)
      } catch {
        monitor.report(error)
        return nil
      }
    }
    context.reader.overlay.files = [:]
    context.reader.overlay.entries = entries
    let changes = emptyChangeSet()
    for entry in entries {
      // Whoever takes it in says that it has to wait.
      do { try changes.merge(entry, isFenced: false) } catch is ChangeSet.MissingRecord { continue }
    }
    context.reader.overlay.files = Dictionary(try changes.fileChanges().map { ($0.path, $0.new) }) { $1 }
  }

  /// Runs `body`, and keeps its changes as an entry of the outbox. New tasks stay without numbers.
  func keepInOutbox<Value>(fencing: Bool, _ body: (ChangeSet) throws -> Value) throws -> Outcome<Value> {
    let store = context.store
    let outbox = Outbox(in: try context.code.git.layout)
    return try outbox.exclusively {
      try showOutbox()
      let (value, changes) = try draft(fencing: fencing, body)
      guard changes.workflowChange == nil else { throw TransitError.sandboxed("change the workflow") }
      let origin = Origin(
        author: try store.git.identity().author, actor: context.namedActor ?? changes.actor,
        isNamed: (context.actor ?? changes.actor) != nil,
        isForced: context.isForced || changes.assignments.values.contains(where: \.isForced))
      var entry = try OutboxEntry(changes.fileChanges(), subject: changes.commitMessage.subject, by: origin)
      entry.releases = changes.claims.released.filter {
        changes.tasks.draft($0)?.original?.record.assignee == nil && changes.claims.state?.book[$0]?.isReleased == false
      }.sorted()
      let warnings = try changes.warnings()
      if !entry.isEmpty {
        try outbox.add(entry, in: store.surroundings, durably: store.git.config.waitsForDisk)
        monitor.inform(
          "Git is read-only here, so the change waits in \(StorePath.outbox) for the next command outside.")
      }
      report(changes, warnings: warnings)
      return Outcome(value: value, changes: changes)
    }
  }
}

extension StoreRepository {
  /// Whether the clone cannot be written to.
  var isSandboxed: Bool {
    guard let tree = location.host ?? location.layout else { return false }
    // Some sandboxes deny only the opening of a file.
    do { try Descriptor(opening: WriteLock.path(in: tree), flags: O_WRONLY | O_NOFOLLOW).close() } catch {
      if [EPERM, EROFS].contains(error.code) || (error.code == EACCES && access(WriteLock.path(in: tree), W_OK) == 0) {
        return true
      }
    }
    return !tree.isWritable
  }
}

extension TransitError {
  static func sandboxed(_ action: String) -> TransitError {
    TransitError(
      .gitFailed,
      "Transit cannot \(action) here, because the git directory cannot be written to. Do that outside the sandbox.")
  }

  static var claimInSandbox: TransitError {
    TransitError(
      .syncFailed,
      advising:
        "No claim can be won or renewed here, because the git directory cannot be written to. Claim the task outside the sandbox, and in both places \(step: .nameActor)."
    )
  }
}
