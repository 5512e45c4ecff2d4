/// What someone who comes to a task fresh needs to know, beyond the task itself.
package struct ClaimContext: Sendable {
  package struct Blocker: Sendable {
    package let task: TaskSummary
    package let lastNote: TaskComment?

    package init(_ task: TaskSummary, lastNote: TaskComment?) {
      self.task = task
      self.lastNote = lastNote
    }
  }

  package let parent: TaskRecord?
  /// Those that have ended.
  package let blockers: [Blocker]
  /// Each with the questions that came since the answer before it.
  package private(set) var answers: [(questions: [TaskComment], answer: TaskComment)] = []
  package let failures: [TaskComment]

  package init(parent: TaskRecord?, blockers: [Blocker], comments: [TaskComment]) {
    self.parent = parent
    self.blockers = blockers
    failures = comments.filter { $0.kind == .failure }
    var questions: [TaskComment] = []
    for comment in comments {
      if comment.kind == .question { questions.append(comment) }
      guard comment.kind == .answer else { continue }
      answers.append((questions, comment))
      questions = []
    }
  }
}
