import TransitKit

/// The outputs of a batch's items that have a `ref`. A later item names one as `"$ref"`.
struct EarlierOutputs {
  /// Only their ids are kept. An item that gave nothing has null.
  private var outputs: [String: JSON] = [:]

  /// The keys that name a project, a milestone or a sprint, each with the key that gives its id.
  private static let idKeys = [
    "project": "projectId", "projectId": "projectId", "milestone": "milestoneId", "milestoneId": "milestoneId",
    "sprint": "sprintId", "sprintId": "sprintId",
  ]

  mutating func keep(_ output: JSON, as ref: String) {
    let ids: JSON = [
      "taskId": output["taskId"], "projectId": output["projectId"], "milestoneId": output["milestoneId"],
      "sprintId": output["sprintId"],
    ]
    outputs[ref] = output == .null ? .null : ids
  }

  /// An input with ids in the place of refs. Text is left alone, so a name or a comment can start with a dollar sign.
  func fill(_ input: JSON, for parameters: [Parameter]) throws -> JSON {
    guard let object = input.object else { return input }
    let members = try object.members.map { member in
      guard let parameter = parameters.first(where: { $0.answers(to: member.key) }) else { return member }
      if let idKey = Self.idKeys[member.key], let ref = member.value.string?.removingPrefix("$"), outputs[ref] != nil {
        return JSONObject.Member(idKey, try id(idKey, of: ref))
      }
      return JSONObject.Member(member.key, try fill(member.value, of: parameter.kind))
    }
    return .object(JSONObject(members))
  }

  private func fill(_ value: JSON, of kind: Parameter.Kind) throws -> JSON {
    switch kind {
    case .list(let item), .oneOrMore(let item):
      return try value.array.map { .array(try $0.map { try fill($0, of: item) }) } ?? fill(value, of: item)
    case .task, .link:
      if let ref = value.string?.removingPrefix("$") { return try id("taskId", of: ref) }
      guard var object = value.object else { return value }
      for key in ["task", "taskId"] { object[key] = try object[key].map { try fill($0, of: .task) } }
      return .object(object)
    case .string, .integer, .boolean, .object, .keys, .word, .ownWord, .number, .item, .pairs: return value
    }
  }

  private func id(_ key: String, of ref: String) throws -> JSON {
    guard let output = outputs[ref] else {
      let suggestion = Suggestion.sentence(for: ref, among: outputs.keys.sorted())
      throw TransitError.invalid(
        "No earlier item has the ref \(ref.quoted).\(suggestion) Put the item that has it first.")
    }
    guard output[key].string != nil else {
      let given = output == .null ? "nothing" : "no \(key.quoted)"
      throw TransitError.invalid("The item with the ref \(ref.quoted) gave \(given), so it cannot be named here.")
    }
    return output[key]
  }
}
