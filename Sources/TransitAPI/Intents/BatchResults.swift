import TransitKit

/// The outputs of a batch's items so far. Each can repeat a whole task, so their size has a limit.
struct BatchResults {
  private var results: [(output: JSON, fields: FieldSelection?)] = []
  private var byteCount = 0
  /// The comments and tasks that the outputs list. Each is kept once, however many repeat it.
  private var listed: Set<JSON> = []

  mutating func add(_ whole: JSON, keeping fields: FieldSelection?) throws(TransitError) {
    let output = fields?.provisional.trim(whole) ?? whole
    byteCount += (fields?.trim(output) ?? output).line().count
    guard byteCount <= Limits.batchResultBytes else {
      throw .invalid(
        "The results would be larger than the limit of \(Limits.batchResultBytes >> 20) MiB. Ask for fewer keys, as in {\"fields\": [\"displayId\"], \"items\": […]}, or split the batch."
      )
    }
    results.append((sharingItems(of: output), fields))
  }

  private mutating func sharingItems(of output: JSON) -> JSON {
    guard let members = output.object?.members else { return output }
    return .object(
      JSONObject(
        members.map { member in
          JSONObject.Member(
            member.key,
            member.value.array.map { .array($0.map { listed.insert($0).memberAfterInsert }) } ?? member.value)
        }))
  }

  /// The array of the outputs, once the transaction has numbered its new tasks.
  func json(numberedBy transaction: Transaction) throws -> JSON {
    let outputs = try results.map { output, fields in
      let numbered = try Self.numbered(output, by: transaction)
      return fields?.trim(numbered) ?? numbered
    }
    return .array(outputs)
  }

  /// An output with the numbers that new tasks were given after it was made.
  private static func numbered(_ json: JSON, by transaction: Transaction) throws -> JSON {
    if let items = json.array { return .array(try items.map { try numbered($0, by: transaction) }) }
    guard var object = json.object else { return json }
    if object["displayId"] == .null, let id = json["taskId"].string.flatMap({ RecordID($0) }),
      try transaction.hasChanged(id)
    {
      object["displayId"] = JSON(try transaction.task(id).number)
    }
    for key in ["tasks", "parent", "subtasks", "blockers", "blocks", "links", "linkedFrom", "claim"] {
      object[key] = try object[key].map { try numbered($0, by: transaction) }
    }
    return .object(object)
  }
}
