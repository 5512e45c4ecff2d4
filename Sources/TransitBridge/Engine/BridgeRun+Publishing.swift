import TransitCore
import TransitKit

/// Giving tasks their issues. Nothing else ever creates one.
extension BridgeRun {
  func publish(_ tasks: [RecordID]) throws -> BridgeReport {
    var seen: Set<RecordID> = []
    let ids = tasks.filter { seen.insert($0).inserted }
    published = ids
    return try keepingMirror {
      let plan = try survey()
      let unpublished = try tasksWithoutIssues(among: ids, in: plan.pairing)
      let creations = unpublished.map { BridgeReport.Change($0, issue: nil, in: repository, parts: ["created"]) }
      let writes = creations + plan.issueUpdates.map(change(for:))
      if options.isDryRun {
        report = plan.report
        report.pushed = writes
      } else if writes.isEmpty {
        try commit()
      } else {
        if writes.count > Self.mostUnconfirmed {
          try options.confirm(writes, "This would publish \(writes.count) tasks in \(repository).")
        }
        try takingTurn {
          try createIssues(for: ids)
          try exchange(for: Set(ids))
        }
      }
      try noteUnchanged(among: ids)
    }
  }

  private func createIssues(for ids: [RecordID]) throws {
    // Another clone may have published some while this one waited for its turn.
    let unpublished = try tasksWithoutIssues(among: ids, in: rehearse().pairing)
    let issueSender = IssueSender(reader: reader, forgeTurn: forgeTurn, monitor: monitor)
    do {
      for (position, task) in unpublished.enumerated() {
        options.onProgress("Creating issue \(position + 1) of \(unpublished.count)")
        let issue = try naming(task) { try issueSender.createIssue(for: task) }
        created.insert(task.id)
        report.pushed.append(BridgeReport.Change(task, issue: issue, in: repository, parts: ["created"]))
      }
    } catch {
      try commit()
      for change in report.pushed { monitor.inform("Published \(change.task.handle) as \(change.issueName).") }
      throw error
    }
  }

  private func naming(_ task: TaskRecord, inRefusalOf create: () throws -> ForgeIssue) throws -> ForgeIssue {
    do {
      return try create()
    } catch let error as ForgeError where error.kind == .rejected {
      throw TransitError.invalid(
        "\(repository) refused an issue for \(task.handle): \(error.reason.sentence) Edit the task, and publish again.")
    }
  }

  private func tasksWithoutIssues(among ids: [RecordID], in pairing: Pairing) throws -> [TaskRecord] {
    try transactor.rehearse { changes in
      try ids.filter { pairing.issues[$0] == nil }.map { id in
        let task = try changes.task(id)
        try refuseSecondIssue(for: task, in: pairing)
        return task
      }
    }
  }

  /// A task gets another issue only if the one that it had is known to be deleted.
  private func refuseSecondIssue(for task: TaskRecord, in pairing: Pairing) throws {
    func refusal(_ cause: String) -> TransitError {
      TransitError(.preconditionFailed, "Nothing was published, because \(task.handle) \(cause)")
    }
    let receipt = task.unknown[BridgeKeys.formerIssues] == nil ? forgeTurn.book.receipts[task.id] : nil
    let formerNumbers = [pairing.broken[task.id]?.number, receipt?.number].compactMap { $0 }
    for number in formerNumbers {
      guard let absence = reader.mirror.absences[number], absence != .deleted else { continue }
      throw refusal("has the issue \(repository)#\(number), which \(absence.phrase). For another, add a new task.")
    }
    if task.unknown[BridgeKeys.issue] != nil, pairing.broken[task.id] == nil {
      let link = IssueLink(of: task).map { "\($0.repository.printable)#\($0.number)" } ?? "one that cannot be read"
      throw refusal(
        "already has an issue, \(link). To publish it anyway, first run: transit bridge unlink \(task.handle)")
    }
    if task.unknown[BridgeKeys.formerIssues] == nil, let address = task.metadata[ImportKeys.url],
      let issue = reader.mirror.issues.values.first(where: { $0.url.isSameName(as: address) })
    {
      throw refusal("was imported from \(repository)#\(issue.number), which another task has. Use that task.")
    }
  }

  private func noteUnchanged(among ids: [RecordID]) throws {
    let written = Set(report.pushed.map(\.task.id))
    guard written.count < ids.count else { return }
    report.unchanged = try transactor.rehearse { changes in
      let pairing = try Pairing(bridgeContext, in: changes)
      return try ids.filter { !written.contains($0) }.map {
        BridgeReport.Change(try changes.task($0), issue: pairing.issues[$0], in: repository, parts: [])
      }
    }
  }
}
