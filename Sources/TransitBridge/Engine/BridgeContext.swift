import TransitCore

/// All that a merge knows besides the store.
struct BridgeContext {
  let bridge: Bridge
  /// `owner/name` as the forge spells it now.
  let repository: String
  let mirror: Mirror
  let receipts: [RecordID: Receipt]
  let accounts: Accounts
  /// The tasks that are being published; nil in a sync, which is about every issue.
  let published: [RecordID]?
  /// Those of them whose issues this run has created.
  let created: Set<RecordID>
  let options: BridgeOptions

  var kind: ForgeKind { bridge.kind }

  func name(ofIssue number: Int) -> String { "\(repository)#\(number)" }

  /// Whether a link is to some issue of this repository.
  func isAbout(_ link: IssueLink) -> Bool {
    link.forge == kind.rawValue && [repository, bridge.repository].contains(where: link.repository.isSameName)
  }

  func receipt(of task: RecordID, for issue: ForgeIssue) -> Receipt? {
    receipts[task].flatMap { $0.isFor(issue) ? $0 : nil }
  }
}
