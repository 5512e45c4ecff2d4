import TransitCore
import TransitKit

/// Joining a task to an issue that exists.
extension BridgeRun {
  /// It only brings the issue's values in. What the task has beyond those goes with the next sync.
  func link(_ id: RecordID, to number: Int) throws -> BridgeReport {
    published = [id]
    return try keepingMirror {
      let pairing = try survey().pairing
      guard let issue = try reader.reread(number, withComments: true) else {
        throw TransitError.invalid(
          "\(repository) has no issue \(number) that can be read. Check the number. A pull request is no issue.")
      }
      let join = { [self] (changes: ChangeSet) in
        var task = try changes.task(id)
        if pairing.tasks[number] != id || !task.isLinkedToIssue {
          try refuseSecondLink(of: task, to: number, in: pairing)
          var link = IssueLink(to: issue, in: repository, on: bridgeContext.kind)
          link.agreed[.state] = IssueState.open.value
          link.write(to: &task, asOf: issue)
          try changes.put(task)
        }
        return try Reconciliation(bridgeContext, recording: [], in: changes)
      }
      let merged = try options.isDryRun ? transactor.rehearse(join) : transactor.run(as: .relay, join).value
      report = merged.report
      let task = merged.pairing.records[id].map {
        BridgeReport.Change($0, issue: issue, in: repository, parts: ["linked"])
      }
      report.pulled = report.pulled.isEmpty ? [task].compactMap(\.self) : report.pulled
      if !report.pulled[0].parts.contains("linked") { report.pulled[0].parts.insert("linked", at: 0) }
    }
  }

  private func refuseSecondLink(of task: TaskRecord, to number: Int, in pairing: Pairing) throws {
    if let name = task.issueName {
      throw TransitError(
        .preconditionFailed,
        "\(task.handle) has the issue \(name.printable). First run: transit bridge unlink \(task.handle)")
    }
    guard let other = pairing.tasks[number].flatMap({ pairing.records[$0] }), other.id != task.id else { return }
    throw TransitError(
      .preconditionFailed,
      "\(repository)#\(number) is the issue of \(other.handle). To keep only \(task.handle), first run: "
        + "transit bridge unlink \(other.handle) && transit merge \(other.handle) --into \(task.handle)")
  }
}

extension TaskStore {
  /// Parts a task from its issue, and returns what that is called. Neither changes, and the issue gets no other task unasked.
  package func unlinkIssue(of reference: TaskReference) throws -> (task: TaskSummary, issue: String) {
    try withTransactor { transactor in
      try transactor.run(as: .relay) { changes in
        var task = try changes.task(reference)
        guard let link = IssueLink(of: task), let name = task.issueName else {
          throw TransitError(.preconditionFailed, "\(task.handle) has no issue, so nothing was changed.")
        }
        task.unknown[BridgeKeys.formerIssues] = JSON(
          ((task.unknown[BridgeKeys.formerIssues]?.strings ?? []) + [link.issueKey]).sortedSet)
        task.unknown[BridgeKeys.issue] = nil
        try changes.put(task)
        changes.message = CommitMessage(bridging: 1, with: link.repository, on: link.forge)
        return (task.summary, name)
      }.value
    }
  }
}
