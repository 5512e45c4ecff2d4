/// Two commits that are a few plain commits from where their histories meet, as most that Transit compares are.
///
/// Following their parents answers without starting git, and without trusting any date.
struct ShortFork {
  /// The most commits that are read on each side.
  private static let reach = 200

  let base: ObjectID
  /// The commits that only the first has, newest first.
  let firstSide: [ObjectID]

  /// Nil if it takes git to tell: across a merge, a long way, or in a clone that libgit2 cannot read as git does.
  init?(_ first: ObjectID, _ second: ObjectID, in repository: Repository) {
    guard !repository.layout.isShallow, let objects = try? repository.objects as? Libgit2Store else { return nil }
    var lines = [[first], [second]]
    var seen: [Set<ObjectID>] = [[first], [second]]
    var isAtEnd = [false, false]
    for step in 0..<2 * Self.reach where isAtEnd.contains(false) {
      let side = step % 2
      guard !isAtEnd[side], var last = lines[side].last else { continue }
      if first != second {
        guard let parents = try? objects.commit(last).parents, parents.count == 1 else {
          isAtEnd[side] = true
          continue
        }
        last = parents[0]
        lines[side].append(last)
        seen[side].insert(last)
      }
      guard seen[1 - side].contains(last) else { continue }
      base = last
      firstSide = Array(lines[0].prefix { $0 != last })
      return
    }
    return nil
  }
}
