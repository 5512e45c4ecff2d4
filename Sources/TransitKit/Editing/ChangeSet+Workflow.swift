import TransitCore

/// The rules for changing the workflow.
///
/// A task's file keeps the word that it has wherever it can, and the workflow says what took its place.
extension ChangeSet {
  /// - Parameters:
  ///   - wanted: The new workflow.
  ///   - mapping: The successor of each status, type or choice that goes.
  package func setWorkflow(_ wanted: WorkflowDefinition, mapping: [String: String]) throws -> Workflow {
    let old = Workflow.current
    // A file with a mistake still says what earlier workflows had.
    let earlier = old.file.map { WorkflowReader(file: $0).definition } ?? .standard
    let all = try DraftedFiles(self).summaries(.all)
    let successors = try WordSuccessors(from: old, to: Workflow(wanted), mapping: mapping, usedBy: all)
    var definition = wanted
    definition.superseded = []
    definition.former.statuses = successors.former(.status, after: earlier.former.statuses)
    definition.former.types = successors.former(.type, after: earlier.former.types)
    definition.former.prefixes =
      (earlier.former.prefixes + [earlier.prefix]).filter { ![wanted.prefix, Workflow.standard.prefix].contains($0) }
      .sortedSet
    let new = Workflow(definition, file: definition.file)
    if wanted.prefix != old.prefix { try refuseOldNames(withPrefixOf: new) }
    guard old.file != nil || definition != .standard else { return old }
    put(new)
    let ended = try all.filter { try relabel($0, by: successors, in: new) }
    if !ended.isEmpty { remarks.append("That ends \(ended.count.counted("task")): \(ended.handles).") }
    try noteMisfits(of: new.fields.filter { !old.fields.contains($0) })
    return new
  }

  /// Writes to a task only if the workflow cannot say what became of its word, or if it ends. Returns whether it ends.
  private func relabel(_ summary: TaskSummary, by successors: WordSuccessors, in new: Workflow) throws -> Bool {
    var words: [TaskField: Word] = [:]
    var ends = false
    for field in [TaskField.status, .type] {
      guard let word = summary.values[field].word, let list = new.words(of: field),
        let meant = successors.name(after: word, in: field).map(list.reading)
      else { continue }
      let isEnding = meant.category.isTerminal && !word.category.isTerminal && summary.workflow.problems.isEmpty
      if isEnding || list.word(stored: word.stored)?.name != meant.name { words[field] = meant }
      ends = ends || isEnding
    }
    let choices = successors.choices(after: summary.ownFields)
    guard !words.isEmpty || !choices.isEmpty, var task = try existingTask(summary.id) else { return false }
    let previous = new.nearest(to: summary.status)
    task.workflow = new
    for (field, word) in words { task.values[field] = .word(word) }
    task.metadata.merge(choices) { $1 }
    if ends { task.completionDate = now }
    if words[.status] != nil { noteMove(of: task, from: previous) }
    relabelled.insert(task.id)
    tasks.put(task)
    return ends
  }

  /// Has the rest of the changes go by a workflow, and saves its file with them.
  func put(_ workflow: Workflow) {
    workflowChange = FileChange(path: StorePath.workflow, old: workflowAtStart.file, new: workflow.file)
    workflow.adopt(for: files.location.root)
  }

  /// Puts the workflow's file back as it was before a commit, unless a task has a word that it would then lack.
  ///
  /// - Parameters:
  ///   - old: The file before the commit.
  ///   - new: The file after it.
  ///   - isRequired: Whether the commit did nothing else. An import's tasks are never removed, so its workflow stays.
  func reverseWorkflow(from new: [UInt8]?, to old: [UInt8]?, isRequired: Bool) throws {
    guard workflowAtStart.file == new else {
      throw TransitError(.preconditionFailed, "Cannot undo: the workflow has been changed since.")
    }
    let restored = old.map(Workflow.init(file:)) ?? .standard
    let stranded = try DraftedFiles(self).summaries(.all).filter { task in
      [TaskField.status, .type].contains { field in
        task.values[field].word.map { restored.words(of: field)?.word(stored: $0.stored) == nil } == true
      }
    }
    guard !stranded.isEmpty else { return put(restored) }
    guard !isRequired else {
      throw TransitError(
        .preconditionFailed,
        advising:
          "Cannot undo: the earlier workflow lacks the status or type of \(stranded.handles). To change it back, \(step: .editWorkflow)"
      )
    }
  }

  /// A commit that says `Fixes WEB-7` must go on meaning the task that it meant.
  private func refuseOldNames(withPrefixOf workflow: Workflow) throws {
    for (name, ids) in try files.oldNames().sorted(by: { $0.key < $1.key }) {
      guard let number = workflow.number(in: name),
        let task = try ids.compactMap(existingTask).first(where: { $0.number != number })
      else { continue }
      throw TransitError.invalid(
        "\(name.uppercased()) is the old name of \(task.handle), and would come to mean another task. Choose another prefix than \(workflow.prefix)."
      )
    }
  }

  private func noteMisfits(of fields: [WorkflowField]) throws {
    guard !fields.isEmpty else { return }
    // Only under the new workflow do summaries hold its fields.
    let all = try DraftedFiles(self).summaries(.all)
    for field in fields {
      let misfits = all.filter { $0.ownFields[field.name].map { field.place(of: $0) == nil } == true }
      if !misfits.isEmpty {
        remarks.append(
          "The field \(field.name) cannot hold the value that is on \(misfits.handles). Edit or remove that.")
      }
    }
  }
}
