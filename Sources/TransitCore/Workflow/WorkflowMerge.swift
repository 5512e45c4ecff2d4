/// Merges two edits of a workflow: its statuses, fields, types and choices one by one, and each key of a status on its own.
///
/// Of two values for one key the greater wins, so that every clone agrees, and the other is noted as superseded.
package struct WorkflowMerge {
  /// Whether what one side has removed stays, because the other's change cannot do without it.
  private let keepsRemoved: Bool
  /// The statuses and types that a side has replaced.
  private var replaced: Set<String> = []
  private var lost: [String] = []

  /// Nil if a side has a mistake, or the two make no workflow together.
  package static func merged(base: [UInt8]?, ours: [UInt8], theirs: [UInt8]) -> [UInt8]? {
    let readers = [ours, theirs].map(WorkflowReader.init(file:))
    guard readers.allSatisfy(\.problems.isEmpty) else { return nil }
    let sides = readers.map(\.definition).sorted { $0.stored.compactText < $1.stored.compactText }
    let base = base.map(WorkflowReader.init(file:)).flatMap { $0.problems.isEmpty ? $0.definition : nil } ?? .standard
    return [false, true].lazy.compactMap { keeps in
      var merge = WorkflowMerge(keepsRemoved: keeps)
      return merge.definition(from: base, sides[0], sides[1])
    }.first?.file
  }

  private mutating func definition(from base: WorkflowDefinition, _ a: WorkflowDefinition, _ b: WorkflowDefinition)
    -> WorkflowDefinition?
  {
    for side in [a, b] {
      replaced.formUnion(side.former.statuses.keys.filter { base.former.statuses[$0] == nil }.map { "statuses " + $0 })
      replaced.formUnion(side.former.types.keys.filter { base.former.types[$0] == nil }.map { "types " + $0 })
    }
    guard var object = value(from: base.stored, a.stored, b.stored, at: []).object else { return nil }
    let names = object["statuses"]?.array?.map { $0["name"] } ?? []
    if let target = object["onMerge"], !names.contains(target) {
      object["onMerge"] = target.string.flatMap { object["former"]?["statuses"][$0] }
    }
    let reader = WorkflowReader(.object(object))
    var merged = reader.definition
    merged.former.prefixes =
      (merged.former.prefixes + [a.prefix, b.prefix]).filter {
        ![merged.prefix, WorkflowDefinition.usualPrefix].contains($0)
      }.sortedSet
    merged.superseded = (merged.superseded + lost).sortedSet
    // Each side may have taken away what the other put in a word's place.
    guard reader.problems.isEmpty else { return nil }
    let workflow = Workflow(merged)
    for (former, words) in [(\WorkflowDefinition.Former.statuses, workflow.statusWords), (\.types, workflow.typeWords)]
    {
      let kept = merged.former[keyPath: former].filter { words.word(named: $0.key) != nil }
      guard keepsRemoved || merged.former[keyPath: former].keys.allSatisfy({ words.word(stored: $0) != nil }) else {
        return nil
      }
      merged.former[keyPath: former] = merged.former[keyPath: former].filter { kept[$0.key] == nil }
      merged.superseded = (merged.superseded + kept.map { "the change of \($0.key) to \($0.value)" }).sortedSet
    }
    return merged
  }

  private mutating func value(from base: JSON, _ a: JSON, _ b: JSON, at path: [String]) -> JSON {
    if a == b { return a }
    if a.array != nil || b.array != nil {
      return .array(list(from: base.array ?? [], a.array ?? [], b.array ?? [], at: path))
    }
    if a == base || b == base { return a == base ? b : a }
    if a.object != nil || b.object != nil {
      let keys = [a, b].flatMap { $0.object?.members.map(\.key) ?? [] }.sortedSet
      return .object(
        JSONObject(keys.map { JSONObject.Member($0, value(from: base[$0], a[$0], b[$0], at: path + [$0])) }))
    }
    let isAGreater =
      a.integer.flatMap { first in b.integer.map { first > $0 } }
      ?? (b == .null || (a != .null && a.compactText > b.compactText))
    lost.append("\(path.joined(separator: " ")): \((isAGreater ? b : a).compactText)")
    return isAGreater ? a : b
  }

  private mutating func list(from base: [JSON], _ a: [JSON], _ b: [JSON], at path: [String]) -> [JSON] {
    func name(_ item: JSON) -> String { item.string ?? item["name"].string ?? "" }
    let (old, first, second) = (base.map(name), a.map(name), b.map(name))
    // The order is that of a side that has changed it, and each other item follows the one that it had before it.
    let isFirstReordered = first.filter(old.contains) != old.filter(first.contains)
    var (order, other) = isFirstReordered ? (first, second) : (second, first)
    for (index, item) in other.enumerated() where !order.contains(item) {
      order.insert(item, at: index == 0 ? 0 : (order.firstIndex(of: other[index - 1]) ?? -1) + 1)
    }
    return order.compactMap { item in
      let versions = [base, a, b].map { $0.first { name($0) == item } }
      if let one = versions[1], let two = versions[2] {
        return value(from: versions[0] ?? .null, one, two, at: path + [item])
      }
      let kept = versions[1] ?? versions[2]
      guard !keepsRemoved, versions[0] != nil || replaced.contains((path + [item]).joined(separator: " ")) else {
        return kept
      }
      if let kept, versions[0] != nil, kept != versions[0] {
        lost.append("\(path.joined(separator: " ")): \(kept.compactText)")
      }
      return nil
    }
  }
}
