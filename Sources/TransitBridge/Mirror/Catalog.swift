import TransitCore

/// The names of a repository's labels and milestones, by id. Renaming one changes no issue's update time.
struct Catalog: Equatable {
  var labels: [Int: String] = [:]
  var milestones: [Int: String] = [:]

  func hasLabel(_ name: String) -> Bool { labels.values.contains { $0.isSameName(as: name) } }
  func hasMilestone(_ name: String) -> Bool { milestones.values.contains { $0.isSameName(as: name) } }

  /// The issue with today's names.
  func renaming(_ old: ForgeIssue) -> ForgeIssue {
    var issue = identifying(old)
    for (index, label) in issue.labels.enumerated() {
      issue.labels[index].name = label.id.flatMap { labels[$0] } ?? label.name
    }
    issue.milestone = issue.milestoneID.flatMap { milestones[$0] } ?? issue.milestone
    return issue
  }

  /// The issue with an id for each label that came by its name alone.
  func identifying(_ old: ForgeIssue) -> ForgeIssue {
    var issue = old
    for (index, label) in issue.labels.enumerated() where label.id == nil {
      issue.labels[index].id = labels.first { $0.value == label.name }?.key
    }
    return issue
  }

  /// Whether an issue has a label or a milestone that was in an earlier catalog, and is not in this one.
  func hasLostSome(of issue: ForgeIssue, since old: Catalog) -> Bool {
    issue.labels.compactMap(\.id).contains { old.labels[$0] != nil && labels[$0] == nil }
      || issue.milestoneID.map { old.milestones[$0] != nil && milestones[$0] == nil } == true
  }
}

extension Catalog {
  init(_ json: JSON) {
    func names(_ json: JSON) -> [Int: String] {
      Dictionary(json.members.compactMap { member in Int(member.key).map { ($0, member.value.string ?? "") } }) {
        first, _ in first
      }
    }
    self.init(labels: names(json["labels"]), milestones: names(json["milestones"]))
  }

  var json: JSON {
    func object(_ names: [Int: String]) -> JSON {
      .object(JSONObject(names.map { JSONObject.Member(String($0), JSON($1)) }))
    }
    return ["labels": object(labels), "milestones": object(milestones)]
  }
}
