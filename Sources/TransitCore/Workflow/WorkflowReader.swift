/// Reads a workflow, and finds all of its mistakes, each with its line.
package struct WorkflowReader {
  package private(set) var definition = WorkflowDefinition.standard
  package private(set) var problems: [ParseError] = []

  /// What a status can require, beside a field.
  package static let conditions = ["checklist", "subtasks", "blockers", "verified", "todos"]
  private static let longestList = 100
  private static let longestName = 40

  package init(file bytes: [UInt8]) {
    do { self.init(try JSON(parsing: TextEncoding.utf8(bytes))) } catch {
      self.init([:])
      problems = [error]
    }
  }

  package init(_ json: JSON) {
    let keys = ["prefix", "onMerge", "types", "statuses", "fields", "former", "superseded"]
    let members = members(of: json, at: 1, called: "the workflow", among: keys)
    members["prefix"].map { readPrefix($0) }
    members["types"].map { readTypes($0) }
    for (json, line) in items(in: members["fields"]) { readField(json, at: line) }
    members["statuses"].map { readStatuses($0) }
    members["onMerge"].map { readOnMerge($0) }
    func pairs(_ key: String) -> [String: String] {
      json["former"][key].object?.dictionary.compactMapValues(\.string) ?? [:]
    }
    definition.former.statuses = pairs("statuses")
    definition.former.types = pairs("types")
    definition.former.prefixes = json["former"]["prefixes"].array?.compactMap(\.string).filter(Self.isPrefix) ?? []
    definition.superseded = json["superseded"].array?.compactMap(\.string) ?? []
    problems.sort { $0.line < $1.line }
  }

  private mutating func fault(_ cause: String, at line: Int) { problems.append(ParseError(line: max(1, line), cause)) }

  private mutating func members(of json: JSON, at line: Int, called noun: String, among keys: [String]) -> [String:
    JSONObject.Member]
  {
    if json.object == nil {
      fault("\(noun) is \(json.kindName); expected an object with: \(keys.joined(separator: ", "))", at: line)
    }
    var members: [String: JSONObject.Member] = [:]
    for member in json.object?.members ?? [] where member.value != .null {
      guard let key = keys.first(where: { $0.looseKey == member.key.looseKey }) else {
        fault("\(noun) has no key \(member.key.quoted); \(Self.expected(keys, for: member.key))", at: member.line)
        continue
      }
      if members.updateValue(member, forKey: key) != nil { fault("\(key.quoted) occurs twice", at: member.line) }
    }
    return members
  }

  private mutating func items(in member: JSONObject.Member?) -> [(json: JSON, line: Int)] {
    guard let member else { return [] }
    guard let items = member.value.array, items.count <= Self.longestList else {
      fault("\(member.key.quoted) must be an array of at most \(Self.longestList) items", at: member.line)
      return []
    }
    return items.map { ($0, $0.object?.members.first?.line ?? member.line) }
  }

  private mutating func text(_ json: JSON?, at line: Int, called noun: String) -> String? {
    if let text = json?.string?.trimmed.nonEmpty, text.count <= Self.longestName, text == text.printable { return text }
    fault(
      json == nil ? "\(noun) is missing" : "\(noun) must be one line of 1 to \(Self.longestName) characters", at: line)
    return nil
  }

  /// A name that is new among some, as files spell it.
  private mutating func word(_ json: JSON?, at line: Int, called noun: String, besides others: [String]) -> String? {
    guard let text = text(json, at: line, called: noun) else { return nil }
    let name = WorkflowDefinition.spelling(of: text)
    guard !name.isEmpty, !others.contains(where: { $0.looseKey == name.looseKey }) else {
      fault("\(noun) \(text.quoted) " + (name.isEmpty ? "has no letter or digit" : "occurs twice"), at: line)
      return nil
    }
    return name
  }

  private mutating func choice<Choice: Vocabulary>(_ member: JSONObject.Member?, of name: String, at line: Int)
    -> Choice?
  {
    if let choice = member?.value.string.flatMap(Choice.init(loosely:)) { return choice }
    let given = member.map { $0.value.string ?? $0.value.compactText }
    let found = given.map { "has the \(Choice.noun) \($0.quoted)" } ?? "has no \(Choice.noun)"
    fault("\(name.quoted) \(found); \(Self.expected(Choice.words, for: given ?? ""))", at: member?.line ?? line)
    return nil
  }

  private static func expected(_ words: [String], for given: String) -> String {
    Suggestion.nearest(to: given, among: words).map { "did you mean \($0.quoted)" }
      ?? "expected one of: \(words.joined(separator: ", "))"
  }

  private static func isPrefix(_ text: String) -> Bool {
    text.utf8.count <= 10 && text.utf8.first?.isASCIILetter == true && text.utf8.allSatisfy(\.isASCIIAlphanumeric)
  }

  private mutating func readPrefix(_ member: JSONObject.Member) {
    guard let text = member.value.string?.trimmed, case let prefix = text.removingSuffix("-") ?? text,
      Self.isPrefix(prefix)
    else {
      return fault(
        "\"prefix\" must be 1 to 10 letters and digits that start with a letter, such as \"WEB\"", at: member.line)
    }
    definition.prefix = prefix.uppercased()
  }

  private mutating func readTypes(_ member: JSONObject.Member) {
    definition.types = []
    for (json, line) in items(in: member) {
      if let name = word(json, at: line, called: "the type", besides: definition.types) {
        definition.types.append(name)
      }
    }
    if member.value == [] { fault("\"types\" is empty; give at least one", at: member.line) }
  }

  private mutating func readField(_ json: JSON, at line: Int) {
    let members = members(of: json, at: line, called: "a field", among: ["name", "type", "choices"])
    guard json.object != nil, let name = text(members["name"]?.value, at: line, called: "a field's name") else {
      return
    }
    if !WorkflowField.isName(name) {
      fault("the field \(name.quoted) must start with a letter, and have only letters, digits, - and _", at: line)
    } else if QueryKey(named: name) != nil || TaskOrder.Kind(loosely: name) != nil
      || Self.conditions.contains(name.lowercased())
    {
      fault("\(name.quoted) already means something in Transit; give the field another name", at: line)
    } else if definition.fields.contains(where: { $0.name.looseKey == name.looseKey }) {
      fault("the field \(name.quoted) occurs twice", at: line)
    }
    let kind: WorkflowField.Kind? = choice(members["type"], of: name, at: line)
    var choices: [String] = []
    for (json, line) in items(in: members["choices"]) {
      guard let choice = text(json.integer.map { .string(String($0)) } ?? json, at: line, called: "a choice") else {
        continue
      }
      if choices.contains(where: { $0.looseKey == choice.looseKey }) {
        fault("the choice \(choice.quoted) occurs twice", at: line)
      }
      choices.append(choice)
    }
    if let kind, (kind == .choice) == choices.isEmpty {
      fault(
        choices.isEmpty ? "\(name.quoted) needs \"choices\"" : "only a field of the type choice has \"choices\"",
        at: line)
    }
    definition.fields.append(WorkflowField(name: name, kind: kind ?? .text, choices: choices))
  }

  private mutating func readStatuses(_ member: JSONObject.Member) {
    definition.statuses = []
    for (json, line) in items(in: member) { readStatus(json, at: line) }
    if !definition.statuses.contains(where: { $0.category == .done }) {
      fault("no status has the category done; add one", at: member.line)
    } else if definition.statuses.allSatisfy(\.category.isTerminal) {
      fault("every status ends a task; add one that a new task can start in", at: member.line)
    }
  }

  private mutating func readStatus(_ json: JSON, at line: Int) {
    let members = members(
      of: json, at: line, called: "a status", among: ["name", "category", "column", "limit", "requires"])
    guard json.object != nil,
      let name = word(
        members["name"]?.value, at: line, called: "the status's name", besides: definition.statuses.map(\.name))
    else { return }
    var status = WorkflowDefinition.Status(name, choice(members["category"], of: name, at: line) ?? .done)
    status.column = members["column"].flatMap { text($0.value, at: $0.line, called: "a column") }
    if let limit = members["limit"] {
      status.limit = limit.value.integer.flatMap { (1...1_000_000).contains($0) ? $0 : nil }
      if status.limit == nil { fault("the limit of \(name.quoted) must be a whole number from 1 up", at: limit.line) }
    }
    let known =
      Self.conditions + definition.fields.map(\.name)
      + TaskField.allCases.filter { $0.entry.presence == .optional }.map(\.queryName)
    for (json, line) in items(in: members["requires"]) {
      guard let given = text(json, at: line, called: "a requirement") else { continue }
      guard
        let found = known.first(where: { $0.looseKey == given.looseKey || $0 == TaskField(queryName: given)?.queryName }
        )
      else {
        fault(
          "\(name.quoted) requires \(given.quoted), which is no field; \(Self.expected(known, for: given))", at: line)
        continue
      }
      if !status.requires.contains(found) { status.requires.append(found) }
    }
    definition.statuses.append(status)
  }

  private mutating func readOnMerge(_ member: JSONObject.Member) {
    let names = definition.statuses.map(\.name)
    let given = member.value.string ?? member.value.compactText
    definition.onMerge = names.first { $0.looseKey == WorkflowDefinition.spelling(of: given).looseKey }
    if definition.onMerge == nil {
      fault("\"onMerge\" is \(given.quoted), which is no status; \(Self.expected(names, for: given))", at: member.line)
    }
  }
}

extension WorkflowField {
  /// Whether a word can be the name of one.
  package static func isName(_ text: String) -> Bool {
    text.first?.isLetter == true && text.allSatisfy { $0.isLetter || $0.isNumber || $0 == "-" || $0 == "_" }
  }
}

extension WorkflowDefinition {
  /// Reads what a person has written. The error names every mistake.
  package init(file bytes: [UInt8], called name: String) throws(TransitError) {
    try self.init(WorkflowReader(file: bytes), called: name)
  }

  package init(_ reader: WorkflowReader, called name: String) throws(TransitError) {
    guard reader.problems.isEmpty else {
      let list = reader.problems.map { "Line \($0.line): \($0.cause)." }.joined(separator: " ")
      throw .invalid("Nothing was changed, because \(name) has \(reader.problems.count.counted("mistake")). \(list)")
    }
    self = reader.definition
  }
}
