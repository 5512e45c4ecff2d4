import TransitKit

extension Signature {
  /// The intents that are about the tasks alone. Any other may read the code, or changes the clone or the rules.
  private static let forGuests = Set(
    ([
      CreateTask.self, MoveTasks.self, QueryTasks.self, GetTask.self, EditTasks.self, EditMetadata.self,
      AddComment.self, EditComment.self, DeleteComment.self, AttachFiles.self, RemoveAttachments.self,
      GetAttachment.self, MergeTasks.self, RestoreTasks.self, TickItem.self, RestoreValue.self, PlaceTasks.self,
      NextTask.self, ClaimTask.self, RenewClaim.self, ReleaseTask.self, AskQuestion.self, AnswerQuestion.self,
      QueryClaims.self, Batch.self, CreateProject.self, EditProject.self, QueryProjects.self, CreateMilestone.self,
      EditMilestone.self, QueryMilestones.self, CreateSprint.self, EditSprint.self, CloseSprint.self, ShowSprint.self,
      QuerySprints.self, GetWorkflow.self, SaveView.self, RemoveView.self, QueryViews.self, RenameLabel.self,
      QueryLabels.self, ShowBoard.self, ShowGraph.self, QueryHistory.self, ShowReport.self, UndoChange.self,
      ExportTasks.self, ShowInbox.self, ShowDigest.self,
    ] as [any Operation.Type]).map { $0.signature.name })

  /// Refuses what a guest may not ask for.
  func verify(_ input: Input, isFrom guest: Guest?) throws(TransitError) {
    guard let guest else { return }
    guard Self.forGuests.contains(name), input.viewpoint == .workingFiles else {
      let what = Self.forGuests.contains(name) ? Parameter.branches.name : name
      throw TransitError(.forbidden, "\(what.quoted) is not offered on a team's board. Use it in a clone.")
    }
    try guest.verify(isNamed: input.string(Parameter.actor.name)?.trimmed.nonEmpty)
  }
}
