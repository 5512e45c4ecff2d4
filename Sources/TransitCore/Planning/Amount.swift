/// A number with up to six decimals, such as an estimate. Sums of them are exact.
package struct Amount: Sendable, Hashable, LosslessStringConvertible {
  package let millionths: Int64

  package static let zero = Amount(millionths: 0)
  private static let limit = 1e12

  package init(millionths: Int64) { self.millionths = millionths }

  package init?(_ number: Double) {
    guard abs(number) < Self.limit else { return nil }
    millionths = Int64((number * 1e6).rounded())
  }

  /// Reads `3`, `0.5` or `0,5`. With three digits after it, a comma could be for thousands, so that is refused.
  package init?(_ text: String) {
    let parts = text.trimmed.pieces(separatedBy: ",")
    guard parts.count == 1 || (parts.count == 2 && parts[1].count != 3), !text.lowercased().contains("x"),
      let number = Double(parts.joined(separator: "."))
    else { return nil }
    self.init(number)
  }

  package init(parsing text: String, as name: String) throws(TransitError) {
    guard let amount = Amount(text) else {
      throw .invalid("\(text.quoted) is not a number for \(name). Expected one such as 3 or 0.5, of at most 12 digits.")
    }
    self = amount
  }

  package var double: Double { Double(millionths) / 1e6 }
  package var json: JSON { .number(description) }

  package var description: String {
    let (whole, fraction) = millionths.magnitude.quotientAndRemainder(dividingBy: 1_000_000)
    var decimals = String(fraction + 1_000_000).dropFirst()
    while decimals.last == "0" { decimals.removeLast() }
    return (millionths < 0 ? "-" : "") + String(whole) + (decimals.isEmpty ? "" : "." + decimals)
  }

  package static func + (a: Amount, b: Amount) -> Amount {
    let (sum, overflows) = a.millionths.addingReportingOverflow(b.millionths)
    return Amount(millionths: overflows ? .max : sum)
  }
}

extension JSON {
  package init(_ amount: Amount?) { self = amount?.json ?? .null }
}

extension Sequence<TaskSummary> {
  /// The sum of the estimates, without those of abandoned tasks; nil if none has one.
  package var estimate: Amount? {
    var sum: Amount?
    for task in self {
      if let amount = task.values[.estimate].amount, task.status.category != .abandoned {
        sum = amount + (sum ?? .zero)
      }
    }
    return sum
  }
}
