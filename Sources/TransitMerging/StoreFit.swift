import TransitCore
import TransitGit

/// How well a change to several files is explained as the arrival of another.
struct StoreFit {
  /// The `.transit` trees before and after a change.
  typealias Change = (from: ObjectID?, to: ObjectID?)

  private(set) var byPath: [String: ChangeFit] = [:]
  private var missingCount = 0
  private(set) var score = 0

  var isGood: Bool { missingCount == 0 && score > 0 }
  var isMissingPart: Bool { missingCount > 0 }
  var isUnmistakable: Bool { byPath.values.contains(where: \.isUnmistakable) }
  var isWhole: Bool { byPath.values.allSatisfy { $0.disputed.isEmpty && !$0.isOverridden } }
  var disputed: [String: [StoredField]] { byPath.mapValues(\.disputed).filter { !$0.value.isEmpty } }

  mutating func set(_ fit: ChangeFit, at path: String) {
    let old = byPath.updateValue(fit, forKey: path) ?? .empty
    score += fit.score - old.score
    missingCount += (fit.isMissingPart ? 1 : 0) - (old.isMissingPart ? 1 : 0)
  }
}

extension StoreFit {
  /// Compares two changes field by field, in each file that the first one changes.
  init(of wanted: Change, in held: Change, reader: StoreObjects) throws {
    for change in try reader.objects.storeChanges(from: wanted.from, to: wanted.to) {
      let before = try reader.file(at: change.path, in: held.from)?.blob
      let after = try reader.file(at: change.path, in: held.to)?.blob
      let fit = try reader.fit(of: (change.old?.blob, change.new?.blob), in: (before, after), at: change.path)
      set(fit, at: change.path)
    }
  }
}

extension StoreObjects {
  /// Compares two changes of one file's blob, field by field where both end in a record.
  func fit(of wanted: (from: ObjectID?, to: ObjectID?), in held: (from: ObjectID?, to: ObjectID?), at path: String)
    throws -> ChangeFit
  {
    func fields(_ blob: ObjectID?) throws -> JSONObject? { try record(at: path, in: blob)?.record.stored }
    if let end = try fields(wanted.to), let after = try fields(held.to) {
      return ChangeFit(
        of: try fields(wanted.from) ?? JSONObject(), end, in: try fields(held.from) ?? JSONObject(), after)
    }
    guard wanted.to == held.to else { return .missing }
    return held.from == held.to ? .empty : .exact(addsFile: wanted.from == nil)
  }
}
