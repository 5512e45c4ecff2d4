import TransitIntents
import TransitKit
import TransitTerminal

extension Command {
  static let status = Command(
    name: "status", summary: "Show what is unpushed, uncommitted or unnumbered",
    details: "It uses no network, so it knows the remote as of the last fetch.", example: "status"
  ) { call in
    let store = try call.store
    let status = try store.status()
    try call.console.print(
      json: [
        "branch": JSON(status.branch), "remote": JSON(status.remote), "published": .bool(status.isPublished),
        "unpushed": JSON(status.unpushed),
        "unmerged": JSON(status.unmerged), "uncommitted": JSON(status.uncommitted),
        "unnumbered": store.read { try $0.json(status.unnumbered) }, "proposed": JSON(status.proposed),
      ], text: status.lines)
  }
}

extension StoreStatus {
  fileprivate var lines: [Line] {
    var pending: [Line] = []
    func add(_ count: Int, _ noun: String, _ rest: String, items: [String] = []) {
      guard count > 0 else { return }
      pending.append(Line(count.counted(noun), .bold) + Line(" " + rest + (items.isEmpty ? "" : ":")))
      pending += (items.prefix(20) + (items.count > 20 ? ["… and \(items.count - 20) more"] : [])).map {
        Line("  " + $0, .dim)
      }
    }
    add(unpushed, "task commit", "not pushed")
    add(unmerged, "task commit", "fetched but not merged")
    add(uncommitted.count, "file", "with uncommitted edits", items: uncommitted)
    add(unnumbered.count, "task", "without a number", items: unnumbered.map { "\($0.handle) \($0.name)" })
    if hasUnpublishedCounter { pending.append("The task numbers given in this clone are not published yet.") }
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
      return [Line("\(place), which \(remote) does not have yet.")] + pending + [
        Line("Run \"git push -u \(remote) \(branch ?? "")\", then \"transit sync\".")
      ]
    }
    let next =
      hasUnpushedCode
      ? "Run \"transit sync\", then \"git push\": the unpushed commits hold code too." : "Run: transit sync"
    let waiting =
      proposed == 0
      ? [] : [Line(proposed.counted("task commit"), .bold) + " published on another branch, and not merged yet"]
    return [Line("\(place), syncing with \(remote).")] + waiting + pending + [
      Line(pending.isEmpty ? "Nothing is waiting to be synced." : next)
    ]
  }
}
