import TransitCore
import TransitKit

/// The unlinked tasks that an import brought with an issue's number. Any repository has an issue of that number.
struct ImportedCandidates {
  private let issue: ForgeIssue
  private let tasks: [TaskRecord]

  init(for issue: ForgeIssue, among tasks: [TaskRecord]) {
    self.issue = issue
    self.tasks = tasks.filter { issue.mayBeSource(of: $0) }
  }

  /// The one that is the issue. An export need not have addresses, and the repository may have had another.
  var match: TaskRecord? {
    let byAddress = tasks.first { $0.metadata[ImportKeys.url]?.isSameName(as: issue.url) == true }
    return byAddress ?? tasks.first { $0.creationDate == issue.created }
  }

  /// One with the issue's title, whose export said too little to tell.
  func lookAlike() throws -> TaskRecord? {
    try tasks.first { task in
      guard task.wasImported(issue.title.asName, as: .name) else { return false }
      guard let address = task.metadata[ImportKeys.url] else { return try !task.hasIssuesCreationDate() }
      return issue.numberOfSibling(at: address) == issue.number
    }
  }
}
