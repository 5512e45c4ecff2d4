import TransitAPI
import TransitKit
import TransitTerminal

extension Command {
  static let status = Command(
    name: "status", summary: "Show what is unpushed, uncommitted or unnumbered",
    details: "It uses no network, so it knows the remote as of the last fetch.", staysLocal: true, example: "status"
  ) { call in
    try call.run(GetStatus()) { try $0.mode == .branch && call.store.isKeptByJujutsu ? $0.jujutsuLines : $0.lines }
  }
}

extension StoreStatus {

  private static func lines(_ count: Int, _ noun: String, _ rest: String, items: [String] = []) -> [Line] {
    guard count > 0 else { return [] }
    let shown = items.prefix(20) + (items.count > 20 ? ["… and \(items.count - 20) more"] : [])
    return [Line(count.counted(noun), .bold) + Line(" " + rest + (items.isEmpty ? "" : ":"))]
      + shown.map { Line("  " + $0, .dim) }
  }

  /// What a sync would settle.
  private var pending: [Line] {
    var lines =
      Self.lines(unpushed, "task commit", "not pushed") + Self.lines(unmerged, "task commit", "fetched but not merged")
    lines += Self.lines(uncommitted.count, "file", "with uncommitted edits", items: uncommitted)
    lines += Self.lines(
      unnumbered.count, "task", "without a number", items: unnumbered.map { "\($0.handle) \($0.name)" })
    if mode == .branch { lines += outboxLines }
    if hasUnpublishedCounter { lines.append("The task numbers given in this clone are not published yet.") }
    return lines + (mode == .branch ? untaken : [])
  }

  private var outboxLines: [Line] { Self.lines(outbox.count, "change", "in \(StorePath.outbox), not taken in yet") }

  private var untaken: [Line] {
    let place = mode == .shared ? "that the board lacks" : "and not published before it was unshared"
    let items = untakenTasks.map { "\($0.handle) \($0.name)" }
    return Self.lines(untakenFiles.count, "file", "changed on \(untakenSource ?? "") \(place)", items: items)
  }

  private var waiting: [Line] { Self.lines(proposed, "task commit", "published on another branch, and not merged yet") }

  fileprivate var lines: [Line] { mode == .shared ? boardLines : branchLines }

  fileprivate var jujutsuLines: [Line] {
    ["Here jj commits and exchanges the task files. To see what waits for that, run: jj status"] + pending
      + (pending.isEmpty ? [] : ["Run: transit sync"])
  }

  private var boardLines: [Line] {
    var lines = [
      Line(
        "On the shared board, "
          + (remote.map { isPublished ? "syncing with \($0)." : "which \($0) does not have yet." } ?? "with no remote.")
      )
    ]
    if let lastRefresh {
      lines.append(
        Line(
          "Last refreshed at \(lastRefresh.localText)\(isStale ? ", which is long ago" : "").",
          isStale ? Style(color: .amber) : .dim))
    }
    if let refreshFailure {
      lines.append(Line("The last sync failed. ", Style(.bold, color: .red)) + Line(refreshFailure.commandLineHint))
    }
    lines += waiting + pending + untaken + outboxLines
    if let untakenSource { return lines + [Line("To take them, run: transit sync --from \(untakenSource.shellWord)")] }
    guard outbox.isEmpty else {
      return lines + [
        "The next command outside a sandbox takes in any that are uncommitted. The others go when their branch is merged."
      ]
    }
    guard refreshFailure == nil else { return lines }
    return lines + [pending.isEmpty && !isStale ? "Nothing is waiting to be synced." : "Run: transit sync"]
  }

  private var branchLines: [Line] {
    let place = branch.map { "On branch \($0)" } ?? "On a detached HEAD"
    if let operation {
      return [Line("A git \(operation) is in progress.")] + pending + [
        "Settle any task files with \"transit resolve\", and finish it with git."
      ]
    }
    guard let remote else {
      return [Line(place + ", with no remote.")] + pending + [
        pending.isEmpty ? "Everything is committed." : "Run: transit sync"
      ]
    }
    guard isPublished || branch == nil else {
      guard !isUnfetched else {
        return [Line("\(place), which this clone has not fetched from \(remote).")] + pending + ["Run: transit sync"]
      }
      return [Line("\(place), which \(remote) does not have yet.")] + pending + [
        Line("Run \"git push -u \(remote) \(branch ?? "")\", then \"transit sync\".")
      ]
    }
    let next =
      hasUnpushedCode
      ? "Run \"transit sync\", then \"git push\": the unpushed commits hold code too." : "Run: transit sync"
    return [Line("\(place), syncing with \(remote).")] + waiting + pending + [
      Line(pending.isEmpty ? "Nothing is waiting to be synced." : next)
    ]
  }
}
