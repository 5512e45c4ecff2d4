/// The keys that the bridge to a forge adds to records. They are kept as unknown keys are.
package enum BridgeKeys {
  /// In a task: its issue, and the last state that both sides agreed on.
  package static let issue = "forgeIssue"
  /// In that: the labels that have been renamed here since, from the forge's name to the new one.
  package static let renamedLabels = "renamedLabels"
  /// In that: the keys from which a secret has been taken out here, and perhaps not there.
  package static let redacted = "redacted"
  /// In a task: the issues that it has been unlinked from, which get no other task unasked.
  package static let formerIssues = "formerIssues"
  /// In a comment: the forge's comment that it came from, the issue that it is for, or false if it is never to go.
  package static let comment = "forgeComment"
  /// In that: the id of the issue that the comment's task had when it was written.
  package static let addressee = "forIssue"
}

extension TaskRecord {
  package var isLinkedToIssue: Bool { unknown[BridgeKeys.issue] != nil }

  /// Tells the bridge that a label has another name. It cannot tell that from one label taking another's place.
  package mutating func noteRenaming(ofLabel old: String, to new: String) {
    guard var link = unknown[BridgeKeys.issue]?.object else { return }
    var names = link[BridgeKeys.renamedLabels]?.object?.dictionary ?? [:]
    names[names.first { $0.value.string == old }?.key ?? old] = .string(new)
    link[BridgeKeys.renamedLabels] = JSON(names)
    unknown[BridgeKeys.issue] = JSON(link.dictionary)
  }

  /// `owner/name#12`, if the task has an issue on a forge.
  package var issueName: String? {
    guard let link = unknown[BridgeKeys.issue], let repository = link["repository"].string,
      let number = link["issue"].integer
    else { return nil }
    return "\(repository)#\(number)"
  }
}

extension TaskComment {
  /// The id of the issue that it was written for. No date could tell that, since clones learn of a link at any time.
  package var addressee: Int? { unknown[BridgeKeys.comment]?[BridgeKeys.addressee].integer }

  /// Marks a new comment as one for its task's issue, if the task has one.
  package mutating func address(toIssueOf task: TaskRecord) {
    guard let issueID = task.unknown[BridgeKeys.issue]?["issueId"].integer else { return }
    unknown[BridgeKeys.comment] = [BridgeKeys.addressee: JSON(issueID)]
  }
}
