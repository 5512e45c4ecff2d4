/// The merge of what two versions of a task say that they last agreed with its issue.
///
/// Each key follows the task's field that it is about. If it merged as one value, a change that one clone had brought
/// from the forge could look like an edit made here, and be sent back over a later one.
struct AgreedStateMerge {
  private static let sets = ["labels", "blockedBy", "sentComments", "releasedComments", BridgeKeys.redacted]
  private static let taskKeys = [
    "title": "name", "body": "description", "state": "status", "assignee": "assignee", "milestone": "milestoneId",
    "parent": "parentId",
  ]

  private let base: JSON
  private let earlier: JSONObject
  private let later: JSONObject
  private let merged: JSONObject

  /// Whether two versions of a task each have an issue, and differ in what they say of it.
  static func isNeeded(for ours: JSONObject, _ theirs: JSONObject) -> Bool {
    let links = [ours, theirs].map { $0[BridgeKeys.issue] ?? .null }
    return links[0] != links[1] && links.allSatisfy { $0["issue"].integer != nil }
  }

  /// - Parameters:
  ///   - base: The ancestor of the task.
  ///   - earlier: The version that wrote its issue's state first.
  ///   - later: The other version.
  ///   - merged: The merge of their other fields.
  init(base: JSONObject, earlier: JSONObject, later: JSONObject, merged: JSONObject) {
    self.base = base[BridgeKeys.issue] ?? .null
    self.earlier = earlier
    self.later = later
    self.merged = merged
  }

  private var first: JSON { earlier[BridgeKeys.issue] ?? .null }
  private var second: JSON { later[BridgeKeys.issue] ?? .null }

  var result: JSON {
    guard first["issueId"] == second["issueId"] else { return second["issueId"] == base["issueId"] ? first : second }
    var values: [String: JSON] = [:]
    for key in Set([first, second].flatMap { $0.object?.members.map(\.key) ?? [] }) {
      let value = value(of: key)
      if value != .null, value != [] { values[key] = value }
    }
    return JSON(values)
  }

  private func value(of key: String) -> JSON {
    if first[key] == base[key] || first[key] == second[key] { return second[key] }
    if second[key] == base[key] { return first[key] }
    if Self.sets.contains(key) { return items(of: key) }
    if key == "revision" { return JSON([first, second].compactMap { $0[key].integer }.max()) }
    if key == "issueUpdated" { return JSON([first, second].compactMap { $0[key].string }.max()) }
    guard let taskKey = Self.taskKeys[key] else { return second[key] }
    let earlierWon = merged[taskKey] == earlier[taskKey] && merged[taskKey] != later[taskKey]
    return earlierWon ? first[key] : second[key]
  }

  private func items(of key: String) -> JSON {
    let firstItems = Set(first[key].array ?? [])
    let secondItems = Set(second[key].array ?? [])
    let added = firstItems.union(secondItems).subtracting(base[key].array ?? [])
    let kept = added.union(firstItems.intersection(secondItems))
    return .array(kept.sorted { ($0.string ?? $0.compactText).precedes($1.string ?? $1.compactText) })
  }
}
