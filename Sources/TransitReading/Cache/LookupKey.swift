import TransitCore

/// Numbers and the leading bits of ids, in one space: numbers are positive and ids negative.
enum LookupKey {
  static func of(_ reference: TaskReference) -> Int64 {
    switch reference.key {
    case .number(let number): Int64(max(0, number))
    case .id(let id): of(leadingBits: id.leadingBits)
    case .prefix(let prefix): of(leadingBits: prefix.leadingBits)
    }
  }

  static func all(id: RecordID, number: Int?) -> [Int64] {
    [of(leadingBits: id.leadingBits)] + (number.map { [Int64($0)] } ?? [])
  }

  /// The keys that a damaged file seems to have, so that asking for its task names the damage.
  static func salvaged(from bytes: [UInt8], name: String) -> [Int64] {
    let numbers = Salvage.values(of: "displayId", in: bytes).compactMap { Int($0.text) }.filter(Limits.numbers.contains)
    let ids = Salvage.values(of: "id", in: bytes).map(\.text) + [String(name.dropLast(5).suffix(8))]
    return numbers.map(Int64.init) + ids.compactMap { IDPrefix($0).map { of(leadingBits: $0.leadingBits) } }
  }

  static func of(leadingBits: UInt32) -> Int64 { -1 - Int64(leadingBits) }
}
