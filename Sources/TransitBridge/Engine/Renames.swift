import TransitCore
import TransitKit

/// Follows the labels and milestones that have been renamed on the forge, which a link knows by their ids.
///
/// Without this each task would leave the old one for a new one, and tasks without an issue would stay behind.
struct Renames {
  let pairing: Pairing
  let catalog: Catalog
  let changes: ChangeSet

  /// Returns a sentence for each.
  func follow() throws -> [String] {
    var labels: [String: String] = [:]
    var sentences: [String] = []
    for pair in pairing.pairs {
      guard case .linked(let link) = pair.origin, !pairing.isOutdated(pair) else { continue }
      for (old, id) in link.labelIDs {
        if let new = catalog.labels[id], new != old, !catalog.hasLabel(old), new.asName == new { labels[old] = new }
      }
      sentences += try followMilestone(of: link).map { [$0] } ?? []
    }
    for (old, new) in labels.sorted(by: { $0.key < $1.key }) where try isOnlyOurs(label: old) {
      _ = try changes.renameLabel(old, to: new)
      sentences.append("The label \(old.quoted) is now \(new.quoted).")
    }
    return sentences
  }

  private func followMilestone(of link: IssueLink) throws -> String? {
    guard let ids = link.milestoneIDs, let old = link.agreed[.milestone]?.first,
      let new = catalog.milestones[ids.theirs]?.asName,
      !new.isSameName(as: old), let milestone = try changes.projects.milestone(ids.ours), !milestone.isNamed(new),
      try !changes.projects.milestones.contains(where: { $0.projectID == milestone.projectID && $0.isNamed(new) })
    else { return nil }
    var renamed = try changes.editMilestone(.id(milestone.id), MilestoneEdit { $0.name = new })
    if !milestone.isNamed(old) { renamed.losers.add(milestone.name, to: "name") }
    changes.put(renamed)
    return "The milestone \(milestone.name.quoted) is now \(new.quoted)."
  }

  /// Whether some task has a label, and none with an issue in another repository, where it is another label.
  private func isOnlyOurs(label: String) throws -> Bool {
    let holders = try pairing.records.keys.compactMap(changes.existingTask).filter { $0.labels.contains(label) }
    return !holders.isEmpty
      && !holders.contains { $0.isLinkedToIssue && pairing.issues[$0.id] == nil && pairing.broken[$0.id] == nil }
  }
}
