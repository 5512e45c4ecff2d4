import TransitCore
import TransitGit

/// The commits that have changed a store since it stood at some others.
extension Repository {
  /// Those that `head` has and none of some earlier tips has, each after its parents. A tip that is gone counts for nothing.
  func storeCommits(in head: ObjectID, notIn earlier: [ObjectID]) throws -> [LogEntry] {
    let objects = try objects
    let tips = earlier.filter { (try? objects.commit($0)) != nil }
    if let last = tips.last, let short = try shortLog(of: head, notIn: last, under: StorePath.root) {
      let listed = short.filter { !$0.files.isEmpty }
      return try (tips.count == 1 || listed.isEmpty ? listed : confine(listed, to: [head], notIn: tips, by: \.commit))
        .reversed()
    }
    var query = LogQuery(from: [head], paths: [StorePath.root])
    query.excluded = tips
    query.isStrictlyOrdered = true
    let listed = try log(query).filter { !$0.files.isEmpty }
    return try (tips.isEmpty ? listed : confine(listed, to: [head], notIn: tips, by: \.commit)).reversed()
  }

  /// The tips to remember once `head` has been looked at. A few of other branches stay, so that going back brings nothing again.
  func tips(_ earlier: [ObjectID], adding head: ObjectID) -> [ObjectID] {
    earlier.filter { (try? isAncestor($0, of: head)) == false }.suffix(3) + [head]
  }
}
