import TransitCore

/// The rules for changing the workflow.
///
/// A task's file keeps the word that it has, and the workflow says what took its place. So no task's change, on any branch or
/// in any clone, meets one of the workflow's.
extension ChangeSet {
  /// - Parameters:
  ///   - wanted: The new workflow.
  ///   - mapping: The successor of each status or type that goes.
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
    // A word that is given a new meaning cannot stay in the files that have it with its old one.
    for summary in all {
      for field in [TaskField.status, .type] {
        guard let word = summary.values[field].word, let words = new.words(of: field),
          let meant = successors.name(after: word, in: field),
          words.word(stored: word.stored)?.name != meant, var task = try existingTask(summary.id)
        else { continue }
        task.values[field] = .word(words.reading(meant))
        tasks.put(task)
      }
    }
    noteMisfits(of: new.fields.filter { !old.fields.contains($0) })
    return new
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

  private func noteMisfits(of fields: [WorkflowField]) {
    guard !fields.isEmpty, let all = try? DraftedFiles(self).summaries(.all) else { return }
    for field in fields {
      let misfits = all.filter { $0.ownFields[field.name].map { field.place(of: $0) == nil } == true }
      if !misfits.isEmpty {
        remarks.append(
          "The field \(field.name) cannot hold the value that is on \(misfits.handles). Edit or remove that.")
      }
    }
  }
}
