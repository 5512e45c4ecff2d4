import TransitKit

/// What a fresh agent needs to start, in under 2 KB as text and as JSON. Only a fresh clone asks the remote.
package struct Briefing {
  private struct Work {
    let claim: Claim
    let note: TaskComment?
  }

  private static let mostBytes = 1900
  private static let mostClaims = 3
  private static let mostReady = 5

  private let guide: [String]
  private let work: [Work]
  private let ready: [TaskSummary]
  private let counts: [(key: String, label: String, count: Int)]
  /// The most characters of a name. A note gets three times as many.
  private var width = 80

  /// - Parameters:
  ///   - store: The store, whose actor is the agent.
  ///   - guide: How to work here, in the words of the front end.
  package init(of store: TaskStore, guide: [String]) throws {
    self.guide = guide
    try store.learnClaimsIfFresh()
    let claims = try store.claims(asking: false)
    let own = claims.filter { $0.isOwn && [.working, .lapsed].contains($0.state) }
    let found = try store.read { view in
      let work = try own.prefix(Self.mostClaims).map { claim in
        Work(claim: claim, note: try claim.task.flatMap { try view.detail(of: .id($0.id)).ownComments.last })
      }
      return (work: work, ready: try view.tasks(matching: .ready()), statuses: try view.statusCounts())
    }
    work = found.work
    ready = Array(found.ready.prefix(Self.mostReady))
    func count(where isCounted: (TaskStatus) -> Bool) -> Int {
      found.statuses.filter { isCounted($0.key) }.values.reduce(0, +)
    }
    counts = [
      ("yours", "yours", own.count), ("ready", "ready", found.ready.count),
      ("claimed", "claimed", claims.count { $0.state == .working }),
      ("inReview", "in review", count { $0.category == .review }),
      ("active", "active", count { !$0.isTerminal }),
      ("done", "done", count { $0.category == .done }),
    ]
    while width > 0, max(text.utf8.count, json.line().count) > Self.mostBytes { width = width * 3 / 4 }
  }

  package var text: String {
    let own = work.flatMap { work in
      let line =
        "  \(work.claim.handle) \(cut(work.claim.task?.name ?? "is on another branch", to: width))\(remark(on: work.claim))"
      return [line] + (work.note.map { ["    \(cut($0.author, to: width / 3)): \(cut($0.text, to: width * 3))"] } ?? [])
    }
    let offered = ready.map {
      "  \($0.handle) \(cut($0.name, to: width))\($0.priority.map { " (\($0.rawValue))" } ?? "")"
    }
    let sections = [
      guide, own.isEmpty ? ["You hold no claim."] : ["Your claims:"] + own,
      offered.isEmpty ? ["No task is ready."] : ["Ready:"] + offered,
      ["Tasks: " + counts.map { "\($0.count) \($0.label)" }.joined(separator: ", ") + "."],
    ]
    return sections.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
  }

  package var json: JSON {
    let own = work.map { work -> JSON in
      let claim = work.claim
      var object = identity(id: claim.id, number: claim.number, name: claim.task?.name)
      object["expires"] = JSON(claim.expires)
      object["confirmed"] = .bool(claim.isConfirmed)
      object["note"] = JSON(work.note.map { cut($0.text, to: width * 3) })
      return .object(object)
    }
    return [
      "guide": .string(guide.joined(separator: "\n")), "claims": .array(own),
      "ready": .array(ready.map { .object(identity(id: $0.id, number: $0.number, name: $0.name)) }),
      "counts": .object(JSONObject(counts.map { JSONObject.Member($0.key, JSON($0.count)) })),
    ]
  }

  /// An id is long, so it is only given where there is no number.
  private func identity(id: RecordID, number: Int?, name: String?) -> JSONObject {
    var object: JSONObject = ["displayId": JSON(number), "name": JSON(name.map { cut($0, to: width) })]
    if number == nil { object["taskId"] = .string(id.short) }
    return object
  }

  private func remark(on claim: Claim) -> String {
    if claim.state == .lapsed { return " (lapsed; claim it again)" }
    guard claim.isConfirmed else { return " (not confirmed)" }
    return claim.expires.map { " (until \($0.localText))" } ?? ""
  }

  /// One line of at most so many code points. A single character can have any number of them.
  private func cut(_ text: String, to count: Int) -> String {
    let start = text.trimmed.unicodeScalars.prefix(count + 1)
    let line = String(start.prefix(count)).lines.joined(separator: " ").printable
    return start.count > count ? line + "…" : line
  }
}
