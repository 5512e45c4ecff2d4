/// Where to put a task in the manual order.
public struct RankPosition: Sendable, Hashable {
  package enum Kind: Sendable, Hashable {
    case top, bottom
    case before(TaskReference)
    case after(TaskReference)
  }

  package let kind: Kind

  /// Before every ranked task.
  public static let top = RankPosition(kind: .top)
  /// After every ranked task, and so before every other.
  public static let bottom = RankPosition(kind: .bottom)

  /// Just before a task. If that has no rank, this is the same as ``bottom``.
  public static func before(_ task: some TaskNaming) -> RankPosition { RankPosition(kind: .before(task.taskReference)) }

  /// Just after a task. If that has no rank, it is first put at the ``bottom``.
  public static func after(_ task: some TaskNaming) -> RankPosition { RankPosition(kind: .after(task.taskReference)) }
}

/// A place in the manual order: a fraction in base 36, such as `0.i04k`. There is room between any two, so ranking one
/// task never changes another.
package enum Rank {
  private static let prefix = "0."
  private static let base = 36
  /// At either end a rank steps by the last of this many digits. Halving there would make ranks grow without bound.
  private static let stepDigits = 4

  package static func isValid(_ text: String) -> Bool {
    guard let fraction = text.removingPrefix(prefix), !fraction.isEmpty else { return false }
    return fraction.utf8.allSatisfy { $0.isDigit || (UInt8(ascii: "a")...UInt8(ascii: "z")).contains($0) }
  }

  /// A rank for a task above one rank and below another. Nil is no bound.
  ///
  /// It ends in digits of the task's id, so that two clones which rank at one place do not choose the same.
  package static func between(_ lower: String?, and upper: String?, for id: RecordID) -> String {
    let low = lower.map(digits) ?? []
    let high = upper.map(digits).flatMap { low.lexicographicallyPrecedes($0) ? $0 : nil }
    let start = (lower == nil) != (high == nil) ? step(from: high ?? low, by: high == nil ? 2 : -2) : nil
    return prefix + ((start ?? middle(low, high)) + mark(of: id)).map { String($0, radix: base) }.joined()
  }

  /// A rank that sorts as another tracker's position does, whether that is a number or a text.
  ///
  /// It depends on no other task, so a partial export gives the same.
  package static func imported(_ position: String, asText: Bool, for id: RecordID) -> String? {
    let mostBytes = 100
    let sortable: String
    if !asText, let number = Double(position.replacing(",", with: ".")) {
      guard abs(number) < 1e15 else { return nil }
      sortable = "i" + String(Int64((number * 1000).rounded()) + 1_000_000_000_000_000_000, width: 12, radix: base)
    } else {
      guard asText, position.utf8.count <= mostBytes else { return nil }
      sortable = "j" + position.utf8.map { String($0, width: 2, radix: base) }.joined() + "00"
    }
    return prefix + sortable + mark(of: id).map { String($0, radix: base) }.joined()
  }

  private static func mark(of id: RecordID) -> [Int] {
    [Int(id.low % 36), Int(id.low / 36 % 36), Int(id.low / 1296 % 35) + 1]
  }

  /// The digits after the point, without zeros at the end.
  private static func digits(of rank: String) -> [Int] {
    var digits = rank.dropFirst(prefix.count).compactMap { Int(String($0), radix: base) }
    while digits.last == 0 { digits.removeLast() }
    return digits
  }

  /// Nil if the step would leave the range.
  private static func step(from rank: [Int], by distance: Int) -> [Int]? {
    let leading = (rank + repeatElement(0, count: stepDigits)).prefix(stepDigits)
    let value = leading.reduce(0) { $0 * base + $1 } + distance
    let text = String(value, width: stepDigits, radix: base)
    return value > 0 && text.count == stepDigits ? text.compactMap { Int(String($0), radix: base) } : nil
  }

  /// The shortest digits that lie between two ranks whatever follows them.
  private static func middle(_ low: [Int], _ high: [Int]?) -> [Int] {
    var result: [Int] = []
    var bound = high
    while true {
      let floor = low.dropFirst(result.count).first ?? 0
      let ceiling = bound?.dropFirst(result.count).first ?? base
      if ceiling - floor > 1 { return result + [(floor + ceiling) / 2] }
      result.append(floor)
      if ceiling > floor { bound = nil }
    }
  }
}
