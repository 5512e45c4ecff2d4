import TransitKit

let fixtures = packageRoot + "/Tests/Fixtures"

extension JSON {
  /// The places where this lacks a key or a value that a release printed. Added keys are no loss.
  ///
  /// - Parameter varying: Keys that must be there, and whose values may differ.
  func losses(since earlier: JSON, varying: Set<String> = [], at place: String = "") -> [String] {
    if let object, let old = earlier.object {
      return old.members.flatMap { member -> [String] in
        let inner = place + "." + member.key
        guard let value = object[member.key] else { return ["\(inner) is gone"] }
        return varying.contains(member.key) ? [] : value.losses(since: member.value, varying: varying, at: inner)
      }
    }
    if let array, let old = earlier.array, array.count == old.count {
      return old.indices.flatMap { array[$0].losses(since: old[$0], varying: varying, at: "\(place)[\($0)]") }
    }
    return self == earlier ? [] : ["\(place) was \(earlier.compactText), and is \(compactText)"]
  }
}
