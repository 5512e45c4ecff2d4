import TransitKit

/// The keys of a task's JSON that a caller has asked for.
package struct FieldSelection: Sendable {
  package static let knownKeys = TaskKeys.inList + TaskKeys.alone + TaskKeys.occasional

  /// The keys by which a task is told from other objects.
  private static let taskSigns = ["taskId", "name", "status"]

  private var keys: [String]

  /// - Parameter names: Each is a key, or several with commas between them.
  package init(_ names: [String]) throws(TransitError) {
    let known = Self.knownKeys
    var seen: Set<String> = []
    keys = names.flatMap { $0.pieces(separatedBy: ",") }.map(\.trimmed).filter {
      !$0.isEmpty && seen.insert($0).inserted
    }
    guard !keys.isEmpty else {
      throw .invalid("No field is named. Expected some of: \(known.joined(separator: ", ")).")
    }
    guard let unknown = keys.first(where: { !known.contains($0) }) else { return }
    let suggestion = Suggestion.sentence(for: unknown, among: known)
    throw .invalid(
      "A task has no field \(unknown.quoted).\(suggestion) Expected some of: \(known.joined(separator: ", ")).")
  }

  /// Whether it names a key that a list leaves out.
  package var needsDetail: Bool { keys.contains(where: (TaskKeys.alone + ["issue"]).contains) }

  var needsCode: Bool { keys.contains(where: TaskKeys.ofCode.contains) }
  var needsComments: Bool { keys.contains("comments") }

  /// A selection whose results can still be numbered, and then trimmed to this one.
  var provisional: FieldSelection {
    var wider = self
    wider.keys += Self.taskSigns.filter { !keys.contains($0) }
    return wider
  }

  /// The same JSON, with only these keys in each outermost task.
  package func trim(_ json: JSON) -> JSON {
    if let items = json.array { return .array(items.map(trim)) }
    guard let object = json.object else { return json }
    guard Self.isTask(object) else {
      return .object(JSONObject(object.members.map { JSONObject.Member($0.key, trim($0.value)) }))
    }
    return .object(JSONObject(keys.compactMap { key in object[key].map { JSONObject.Member(key, $0) } }))
  }

  /// A change and a claim name a task by the same keys.
  private static func isTask(_ object: JSONObject) -> Bool {
    taskSigns.allSatisfy { object[$0] != nil } && object["change"] == nil && object["holder"] == nil
  }
}

extension StoreView {
  /// Tasks as they appear in a list, or alone if some of the chosen keys are only there.
  package func json(_ tasks: [TaskSummary], for fields: FieldSelection?) throws -> JSON {
    fields?.needsDetail == true ? .array(try tasks.map { try json(of: $0.id, for: fields) }) : try json(tasks)
  }
}

extension Transaction {
  /// The same for tasks as this transaction has left them.
  package func json(listing tasks: [some TaskNaming], for fields: FieldSelection?) throws -> JSON {
    try view.json(tasks.map { try task($0).summary }, for: fields)
  }
}
