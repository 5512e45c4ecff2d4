/// The keys that the bridge to a forge adds to records. They are kept as unknown keys are.
package enum BridgeKeys {
  /// In a task: its issue, and the last state that both sides agreed on.
  package static let issue = "forgeIssue"
  /// In a comment: the forge's comment that it came from, or false if it is never to go there.
  package static let comment = "forgeComment"
}

extension TaskRecord {
  /// `owner/name#12`, if the task has an issue on a forge.
  package var issueName: String? {
    guard let link = unknown[BridgeKeys.issue], let repository = link["repository"].string,
      let number = link["issue"].integer
    else { return nil }
    return "\(repository)#\(number)"
  }
}
