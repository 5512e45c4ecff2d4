import TransitCore

/// Tells from a stored task's import marks whether some metadata of it has yet to become a field.
///
/// A promotion leaves a mark of the field's value, and that outlasts any edit here. So a field that a person has
/// cleared or changed is never taken for one that was not promoted.
final class PromotionHistory {
  /// The days from 1970 to the end of 2099.
  private static let days: Range<Int32> = 0..<47482

  private let tasks: [TaskRecord]
  private let milestones: [Milestone]
  private var possibleMarks: [TaskField: Set<String>] = [:]

  init(tasks: [TaskRecord], milestones: [Milestone]) {
    self.tasks = tasks
    self.milestones = milestones
  }

  func isPending(_ key: String, for field: TaskField, of task: TaskRecord) -> Bool {
    // These have too many possible values to tell whether one was ever given.
    guard field != .links, field != .rank else { return false }
    // An import on an old branch and the upgrade both write the marks, and their merge supersedes either version.
    let versions = ([task.unknown[Baseline.trackerKey]?.string] + (task.superseded[Baseline.trackerKey] ?? [])).map(
      SourceMarks.parse)
    let said = SourceMarks.mark(metadata: key, of: task)
    let saying = versions.filter { $0.contains(said) }
    guard !saying.isEmpty else { return false }
    let value = task.values[field]
    if value.isEmpty { return versions.allSatisfy { $0.isDisjoint(with: everyMark(of: field)) } }
    let isSourcesValue = versions.contains { $0.contains(SourceMarks.mark(field, value)) }
    return isSourcesValue && saying.allSatisfy { $0.isDisjoint(with: everyMark(of: field)) }
  }

  /// A task with the pending metadata that an old branch changed, and that lost the merge to the upgrade's removal.
  func restoringMetadata(of task: TaskRecord) -> TaskRecord {
    guard task.superseded[Baseline.trackerKey] != nil else { return task }
    var trial = task
    for (name, texts) in task.superseded where texts.count == 1 {
      if let key = name.removingPrefix("metadata."), task.metadata[key] == nil { trial.metadata[key] = texts[0] }
    }
    var restored = task
    let plan = SourcePlan(keptIn: trial.metadata)
    for field in SourcePlan.names.keys {
      for key in plan[field].map(\.metadataKey) where task.metadata[key] == nil {
        guard isPending(key, for: field, of: trial) else { continue }
        restored.metadata[key] = trial.metadata[key]
        restored.losers[StoredField.metadata(key).name] = nil
      }
    }
    return restored
  }

  /// A mark is a hash of a field with its value, so only trying every value shows whether a field has one.
  private func everyMark(of field: TaskField) -> Set<String> {
    if let known = possibleMarks[field] { return known }
    let values: [FieldValue] =
      switch field {
      case .parent: tasks.map { .id($0.id) }
      case .milestone: milestones.map { .id($0.id) }
      default: Self.days.map { .day(CalendarDay(ordinal: $0)) }
      }
    let marks = Set(values.map { SourceMarks.mark(field, $0) })
    possibleMarks[field] = marks
    return marks
  }
}

extension Promotion {
  /// Promotes what a store's tasks still hold as metadata.
  ///
  /// - Parameters:
  ///   - tasks: Every task, in the latest format.
  ///   - upgraded: Those whose files are in format 1. The others are promoted only as far as their marks allow.
  ///   - projects: The store's projects and milestones.
  init(stored tasks: [TaskRecord], upgraded: Set<RecordID>, projects: ProjectDirectory) throws {
    let history = PromotionHistory(tasks: tasks, milestones: projects.milestones)
    var rules = PlanReader.Rules()
    rules.admits = { value, field, task in
      upgraded.contains(task.id)
        ? task.values[field].isEmpty : history.isPending(value.metadataKey, for: field, of: task)
    }
    // An import has perhaps refused this parent already, as another source's task with the same id.
    let keyed = [ImportFormat.jira, .linear].map(\.rawValue)
    rules.crossesProjects = { upgraded.contains($0.id) || keyed.contains($0.metadata[ImportKeys.source] ?? "") }
    try self.init(tasks.map(history.restoringMetadata), projects: projects, rules: rules)
  }
}
