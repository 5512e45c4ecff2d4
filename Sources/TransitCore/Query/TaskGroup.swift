/// The tasks that have one value of a field: a group of a list, or a lane of a board.
package struct TaskGroup: Sendable {
  /// The fields that tasks can be grouped by.
  package static let fields = TaskField.allCases.filter { $0.entry.isListed && $0.takesQueryValues && $0 != .name }

  /// The value as a query would name it; nil for the tasks that have none.
  package let value: String?
  package let title: String
  package var tasks: [TaskSummary] = []
  private let order: Int

  /// In the order of the values, and last the tasks with none. A task with several values is in several groups.
  ///
  /// - Parameters:
  ///   - tasks: The tasks, in the order that each group keeps.
  ///   - field: One of ``fields``.
  ///   - projects: Names the projects and milestones.
  ///   - named: The tasks that the field names.
  package static func all(
    of tasks: [TaskSummary], by field: TaskField, projects: ProjectDirectory, named: [RecordID: TaskSummary]
  ) -> [TaskGroup] {
    var groups: [FieldValue: TaskGroup] = [:]
    for task in tasks {
      for value in singleValues(of: field, in: task) {
        groups[value, default: TaskGroup(value, of: field, projects: projects, named: named)].tasks.append(task)
      }
    }
    return groups.values.sorted {
      ($0.order, $0.title.lowercased(), $0.title) < ($1.order, $1.title.lowercased(), $1.title)
    }
  }

  /// The same for one of a workflow's own fields.
  package static func all(of tasks: [TaskSummary], by field: WorkflowField) -> [TaskGroup] {
    let groups = Dictionary(grouping: tasks) { $0.ownFields[field.name] }
    return (field.sorted(groups.keys.compactMap { $0 }) + [nil]).compactMap { value in
      groups[value].map { TaskGroup(value: value, title: value ?? "No \(field.name)", tasks: $0) }
    }
  }

  private init(value: String?, title: String, tasks: [TaskSummary]) {
    (self.value, self.title, self.tasks, order) = (value, title, tasks, 0)
  }

  private static func singleValues(of field: TaskField, in task: TaskSummary) -> [FieldValue] {
    switch task.values[field] {
    case .texts(let texts): texts.map(FieldValue.text)
    case .ids(let ids): ids.map(FieldValue.id)
    case .word(let word): [task.workflow.words(of: field)?.word(named: word.name).map(FieldValue.word) ?? .empty]
    case let value: [value]
    }
  }

  private init(_ value: FieldValue, of field: TaskField, projects: ProjectDirectory, named: [RecordID: TaskSummary]) {
    var name: String?
    switch value {
    case .word(let word):
      self.value = word.name
      order = word.position
    case .number(let amount):
      self.value = amount.description
      order = Int(amount.millionths)
    case .day(let day):
      self.value = day.description
      order = Int(day.ordinal)
    case .id(let id) where field.kind.target == .task:
      self.value = named[id]?.handle ?? id.short
      order = named[id]?.number ?? .max - 1
      name = named[id]?.name
    case .id(let id):
      self.value = projects.name(ofRecord: id)
      order = projects.milestones.firstIndex { $0.id == id } ?? projects.sprints.firstIndex { $0.id == id } ?? 0
    default:
      self.value = value.text
      order = value.isEmpty ? .max : 0
    }
    title = self.value.map { $0 + (name.map { " " + $0 } ?? "") } ?? "No \(field.queryName)"
  }
}
