import TransitCore

/// What ties tasks to the code that the reader is in: its branch, and which repository it is.
extension StoreView {
  /// The task that the current branch is for: the one that its name starts with, or that was claimed on it.
  func taskOfCurrentBranch() throws -> TaskRecord {
    guard let code, let branch = try code.branch else {
      let cause = try code?.git.jujutsu == nil ? "HEAD is detached, so there is no branch" : "There is no bookmark"
      throw TransitError(.taskNotFound, "\(cause) to name a task. Name it by its number.")
    }
    let branches = try code.git.currentBranchNames()
    let named = try branches.compactMap(TaskBranch.task(namedBy:)).compactMap { try source.tasks(fitting: $0).first }
      .map { try stored(.id($0.record.id)).record }
    // A change can have several bookmarks, and keeps those of work that has ended.
    if let only = named.first, branches.count == 1 { return only }
    let query = TaskQuery {
      $0.includesAll = true
      $0.metadata = [ClaimMark.branch: branches]
      $0.order = .number
    }
    let claimed = try tasks(matching: query).map { try stored(.id($0.id)).record }.filter {
      try code.isMeant(
        by: $0.metadata[ClaimMark.repository] ?? (code.isForeign ? projects[$0.projectID]?.repositoryName : nil))
    }
    let all = named + claimed.filter { task in !named.contains { $0.id == task.id } }
    let active = all.filter { !$0.status.isTerminal }
    let fitting = active.isEmpty ? all : active
    guard let only = fitting.first else {
      let place = code.isForeign ? " of \(try code.name)" : ""
      throw TransitError(
        .taskNotFound, "No task was started on the branch \(branch.quoted)\(place). Name one by its number.")
    }
    guard fitting.count == 1 else {
      let handles = fitting.prefix(12).map(\.handle).joined(separator: ", ")
      throw TransitError(
        .ambiguousTask, "\(fitting.count) tasks were started on \(branch.quoted): \(handles). Name one by its number.")
    }
    return only
  }

  /// The repository that a task is about: where it was worked on or finished, or else its project's. Nil if nothing says.
  func repository(of task: TaskSummary) throws -> String? {
    let record = try source.task(withID: task.id)?.record
    if let name = record?.metadata[ClaimMark.repository]?.lowercased() ?? projects[task.projectID]?.repositoryName {
      return name
    }
    return record?.hasClaimMark == true || task.status.category == .done ? try code?.homeName : nil
  }
}

/// The names of branches that are for one task: `t-42-fix-login`, after any folder.
enum TaskBranch {
  static func name(for task: TaskRecord) -> String {
    "\(task.workflow.prefix.lowercased())-\(task.number.map(String.init) ?? task.id.short)-\(StorePath.slug(task.name, fallback: "task"))"
  }

  static func task(namedBy branch: String) -> TaskReference? {
    guard let words = branch.pieces(separatedBy: "/").last?.lowercased().pieces(separatedBy: "-"), words.count > 1,
      Workflow.current.prefixes.contains(words[0])
    else { return nil }
    return try? TaskReference(parsing: words[1])
  }
}
