import TransitCore

/// Numbers, the leading bits of ids and hashes of old names, in one space: numbers are positive and the rest negative.
enum LookupKey {
  static func of(_ reference: TaskReference) -> Int64 {
    switch reference.key {
    case .number(let number): Int64(max(0, number))
    case .id(let id): of(leadingBits: id.leadingBits)
    case .prefix(let prefix): of(leadingBits: prefix.leadingBits)
    case .oldName(let name): of(oldName: name.lowercased())
    }
  }

  static func all(of task: PackedTask) -> [Int64] {
    let own = of(leadingBits: task.id.leadingBits)
    var keys = task.number.map { [own, Int64($0)] } ?? [own]
    for name in task.oldNames { keys.append(of(oldName: name)) }
    return keys
  }

  /// The keys that a damaged file seems to have, so that asking for its task names the damage.
  static func salvaged(from bytes: [UInt8], name: String) -> [Int64] {
    let numbers = Salvage.values(of: "displayId", in: bytes).compactMap { Int($0.text) }.filter(Limits.numbers.contains)
    let ids = Salvage.values(of: "id", in: bytes).map(\.text) + [String(name.dropLast(5).suffix(8))]
    return numbers.map(Int64.init) + ids.compactMap { IDPrefix($0).map { of(leadingBits: $0.leadingBits) } }
  }

  static func of(leadingBits: UInt32) -> Int64 { -1 - Int64(leadingBits) }

  /// It lies below the key of every id.
  private static func of(oldName: String) -> Int64 { .min + Int64(Fingerprint.of(oldName.bytes) >> 2) }
}
