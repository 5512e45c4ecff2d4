/// What keeps an earlier release from merging a file with stamps: a value in `superseded` that it cannot read.
///
/// Git picks a merge driver by the working tree's attributes, so the old one runs in the pull that brings in the upgrade.
/// It leaves a file that it cannot read to git's merge of lines, which is right or conflicts.
enum FormatGuard {
  private static let key = "superseded"
  private static let mark = JSONObject.Member("@format", 3)

  /// The guard in a file that has no superseded values of its own.
  static let line = JSONObject.Member(key, .object(JSONObject([mark])))

  /// Just before the id is the one place where it touches no line that an edit changes.
  static func added(to members: [JSONObject.Member]) -> [JSONObject.Member] {
    var members = members
    if let index = members.firstIndex(where: { $0.key == key }) {
      members[index] = JSONObject.Member(
        key, .object(JSONObject([mark] + (members[index].value.object?.members ?? []))))
    } else {
      members.insert(line, at: members.firstIndex { $0.key == "id" } ?? 0)
    }
    return members
  }

  static func removed(from members: [JSONObject.Member]) -> [JSONObject.Member] {
    guard members.contains(where: { $0.key == key }) else { return members }
    return members.compactMap { member in
      guard member.key == key, let values = member.value.object?.members, values.contains(mark) else { return member }
      var rest = member
      rest.value = .object(JSONObject(values.filter { $0 != mark }))
      return values.count == 1 ? nil : rest
    }
  }
}

extension RecordID {
  /// A new random id. Its last 32 bits are the complement of its first, which says that the record was made after the
  /// upgrade. The commits that have it have the new attributes too, so its file needs no guard.
  package init(drawing random: () -> UInt64) {
    let high = random()
    self.init(high: high, low: random() << 32 | ~high >> 32, version: 4)
  }

  var isOfFormat3: Bool { UInt32(truncatingIfNeeded: low) == ~leadingBits }
}
