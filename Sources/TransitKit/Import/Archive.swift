import TransitCore

/// A record with the path that it has in its store: what Transit's own export holds.
package struct ArchivedRecord: Sendable {
  package let path: String
  package var record: AnyRecord

  /// What the record was like when it was exported; nil if the export does not say.
  var marks: String?

  package init(path: String, record: AnyRecord) {
    self.path = path
    self.record = record
  }
}

extension AnyRecord {
  /// What an export says about a record, so that an import can tell what was edited in the file.
  var exportMarks: String? {
    if let task { return SourceMarks.of(task).string }
    return comment == nil ? String(Fingerprint.of(record.file), radix: 16) : nil
  }
}

extension StoreView {
  /// The projects and milestones, then each task followed by its comments.
  package func archive(_ tasks: [TaskSummary], allProjects: Bool) throws -> [ArchivedRecord] {
    let used = Set(tasks.map(\.projectID) + tasks.compactMap(\.milestoneID) + tasks.compactMap(\.sprintID))
    let projects = try files.projects().map { ArchivedRecord(path: $0.path, record: .project($0.record)) }
    let milestones = try files.milestones().map { ArchivedRecord(path: $0.path, record: .milestone($0.record)) }
    let sprints = try files.sprints().map { ArchivedRecord(path: $0.path, record: .sprint($0.record)) }
    return try (projects + milestones + sprints).filter { allProjects || used.contains($0.record.id) }
      + tasks.compactMap { try files.task(withID: $0.id) }.flatMap { task in
        try [ArchivedRecord(path: task.path, record: .task(task.record))]
          + files.storedComments(on: task).map { ArchivedRecord(path: $0.path, record: .comment($0.record)) }
      }
  }
}
