import TransitCore

/// The stored tasks that the bridge has linked. It would send whatever an import wrote on them to the forge.
struct LinkedTasks {
  private struct Birth: Hashable {
    let number: Int
    let date: Timestamp
  }

  private var byName: [String: TaskRecord] = [:]
  /// These find an issue whose repository has been renamed, or whose export has no address.
  private var byBirth: [Birth: TaskRecord] = [:]

  init(among existing: Set<RecordID>, in changes: ChangeSet) throws {
    for id in existing.sorted() {
      guard let task = try changes.existingTask(id), let link = task.unknown[BridgeKeys.issue] else { continue }
      if let name = task.issueName { byName[name.lowercased()] = task }
      if let number = link["issue"].integer, let date = link["issueCreated"].string.flatMap({ Timestamp($0) }) {
        byBirth[Birth(number: number, date: date)] = task
      }
    }
  }

  /// The task whose link names an issue.
  func task(for issue: SourceItem) -> TaskRecord? {
    if let name = issue.url.flatMap(Self.name(ofIssueAt:)), let task = byName[name] { return task }
    guard let number = issue.id.flatMap({ Int($0) }), let date = issue.created.flatMap({ Timestamp($0) }) else {
      return nil
    }
    return byBirth[Birth(number: number, date: date)]
  }

  /// The `owner/name#12` of `https://host/owner/name/issues/12`.
  private static func name(ofIssueAt url: String) -> String? {
    let whole = url.lowercased().pieces(separatedBy: "/")
    // GitLab's groups nest, and it has a hyphen after the project.
    if whole.count > 7, whole[whole.count - 3] == "-" {
      return whole.dropFirst(3).dropLast(3).joined(separator: "/") + "#" + whole[whole.count - 1]
    }
    let path = Array(whole.suffix(4))
    return path.count == 4 ? "\(path[0])/\(path[1])#\(path[3])" : nil
  }
}

extension ImportSummary {
  mutating func skipLinkedTasks(_ count: Int) {
    guard count > 0 else { return }
    passedOver["linked task"] = count
    notes.append("Left alone: \(count.counted("task")) that the bridge keeps in step with a forge.")
  }

  mutating func noteDifferingComments(_ count: Int) {
    guard count > 0 else { return }
    notes.append(
      "The file has other text for \(count.counted("comment")). An import never rewrites a comment, so the text here stays."
    )
  }
}
