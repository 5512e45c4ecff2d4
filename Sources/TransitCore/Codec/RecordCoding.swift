extension TaskRecord: StoredRecord {
  package init(reading reader: inout RecordReader) throws(ParseError) {
    let changed = try reader.optional("lastStatusChangeDate", keepingLosers: false, StoredValue.date)
    let id = try reader.id()
    let isInFormat1 = !Self.hasLaterFields(reader)
    let fields = isInFormat1 ? TaskField.ofFormat1 : TaskField.allCases
    let values = FieldValues(try fields.map { field throws(ParseError) in try field.read(from: &reader) })
    guard let created = try reader.optional("creationDate", keepingLosers: false, StoredValue.date) ?? changed else {
      throw ParseError(line: 1, "\"creationDate\" is missing")
    }
    self.init(id: id, values: values, creationDate: created)
    lastStatusChangeDate = changed ?? created
    let completed = try reader.optional("completionDate", keepingLosers: false, StoredValue.date)
    // A status that this release does not know may be one that ends a task.
    completionDate = status.isTerminal || values[.status].unknownWord != nil ? completed : nil
    formerNumbers = Set(try reader.each("formerDisplayIds", StoredValue.numbers).joined()).sorted()
    for number in try reader.each("displayId", StoredValue.number) { renumber(number) }
    try finish(reading: &reader)
    if isInFormat1 { takeLaterFields() }
    losers = SupersededStatus.read(losers, statusDate: lastStatusChangeDate)
    showRivals()
  }

  package var stored: JSONObject {
    var object: JSONObject = ["displayId": JSON(number)]
    for field in TaskField.allCases {
      object.members.append(JSONObject.Member(field.key, field.stored(values[field])))
      guard field == .status else { continue }
      object.members.append(JSONObject.Member("lastStatusChangeDate", JSON(lastStatusChangeDate)))
      object.members.append(JSONObject.Member("completionDate", JSON(completionDate)))
    }
    object.members.append(JSONObject.Member("id", JSON(id)))
    if !formerNumbers.isEmpty { object["formerDisplayIds"] = .array(formerNumbers.map { JSON($0) }) }
    object.append(superseded: losers, unknown: unknown)
    object["creationDate"] = JSON(creationDate)
    return object
  }

  package static var defaults: JSONObject {
    let optional = TaskField.allCases.filter { $0.entry.presence == .optional && !$0.kind.hasItems }
    return JSONObject([JSONObject.Member("displayId", .null)] + optional.map { .init($0.key, $0.stored(.empty)) })
  }
}

extension Project: StoredRecord {
  package init(reading reader: inout RecordReader) throws(ParseError) {
    self.init(
      id: try reader.id(), name: try reader.required("name", StoredValue.string),
      description: try reader.optional("description", StoredValue.text) ?? "",
      color: try reader.optional("color", StoredValue.color) ?? .neutral,
      creationDate: try reader.optional("creationDate", keepingLosers: false, StoredValue.date)
        ?? .unrecorded)
    gitRepo = try reader.optional("gitRepo", StoredValue.nonEmptyString)
    isArchived = try reader.optional("archived", StoredValue.flag) ?? false
    try finish(reading: &reader)
    showRivals()
  }

  package var stored: JSONObject {
    var object: JSONObject = [
      "name": .string(name), "description": JSON(lines: description), "color": .string(color.description),
      "gitRepo": JSON(gitRepo), "archived": .bool(isArchived), "id": JSON(id),
    ]
    object.append(superseded: losers, unknown: unknown)
    object["creationDate"] = JSON(creationDate)
    return object
  }

  package static var defaults: JSONObject { ["description": [], "gitRepo": .null, "archived": false] }
}

extension Milestone: StoredRecord {
  package init(reading reader: inout RecordReader) throws(ParseError) {
    self.init(
      id: try reader.id(), projectID: try reader.required("projectId", StoredValue.id),
      name: try reader.required("name", StoredValue.string),
      creationDate: try reader.optional("creationDate", keepingLosers: false, StoredValue.date)
        ?? .unrecorded)
    description = try reader.optional("description", StoredValue.text)
    status =
      try reader.optional("status", StoredValue.nonEmptyString).map { Status(loosely: $0) ?? Status(rawValue: $0) }
      ?? .open
    dueDate = try reader.optional("dueDate", StoredValue.day)
    try finish(reading: &reader)
    showRivals()
  }

  package var stored: JSONObject {
    var object: JSONObject = [
      "name": .string(name), "status": .string(status.rawValue), "dueDate": JSON(dueDate?.description),
      "description": JSON(lines: description), "projectId": JSON(projectID), "id": JSON(id),
    ]
    object.append(superseded: losers, unknown: unknown)
    object["creationDate"] = JSON(creationDate)
    return object
  }

  package static var defaults: JSONObject { ["status": "open", "dueDate": .null, "description": []] }
}

extension Sprint: StoredRecord {
  package init(reading reader: inout RecordReader) throws(ParseError) {
    self.init(
      id: try reader.id(), name: try reader.required("name", StoredValue.string),
      startDate: try reader.required("startDate", StoredValue.day),
      endDate: try reader.required("endDate", StoredValue.day),
      creationDate: try reader.optional("creationDate", keepingLosers: false, StoredValue.date) ?? .unrecorded)
    result = try reader.optional("result", StoredValue.object).map { SprintFigures(.object($0)) }
    try finish(reading: &reader)
    showRivals()
  }

  package var stored: JSONObject {
    var object: JSONObject = [
      "name": .string(name), "startDate": .string(startDate.description), "endDate": .string(endDate.description),
      "result": result.map { .object($0.json) } ?? .null, "id": JSON(id),
    ]
    object.append(superseded: losers, unknown: unknown)
    object["creationDate"] = JSON(creationDate)
    return object
  }

  package static var defaults: JSONObject { ["result": .null] }
}

extension TaskComment: StoredRecord {
  package init(reading reader: inout RecordReader) throws(ParseError) {
    self.init(
      id: try reader.id(), taskID: try reader.required("taskId", StoredValue.id),
      author: try reader.optional("author", StoredValue.string) ?? "",
      creationDate: try reader.required("creationDate", StoredValue.date),
      text: try reader.optional("text", StoredValue.text) ?? "")
    try finish(reading: &reader)
    showRivals()
  }

  package var stored: JSONObject {
    var object: JSONObject = [
      "id": JSON(id), "taskId": JSON(taskID), "author": .string(author), "creationDate": JSON(creationDate),
      "text": JSON(lines: text),
    ]
    object.append(superseded: losers, unknown: unknown)
    return object
  }

  package static var defaults: JSONObject { ["text": []] }
}
