import TransitKit

/// An operation, as programs ask for it: by its name, with JSON.
package struct Intent: Sendable {
  /// Every operation, in the order in which they are listed.
  static let all =
    ([
      Prime.self, CreateTask.self, MoveTasks.self, QueryTasks.self, GetTask.self, EditTasks.self, EditMetadata.self,
      AddComment.self, EditComment.self, DeleteComment.self, AttachFiles.self, RemoveAttachments.self,
      GetAttachment.self,
      MergeTasks.self, RedactSecret.self, RestoreTasks.self, TickItem.self, RestoreValue.self, PlaceTasks.self,
      CloseMergedTasks.self,
      NextTask.self, ClaimTask.self, RenewClaim.self, ReleaseTask.self, AskQuestion.self, AnswerQuestion.self,
      QueryClaims.self, Batch.self,
      CreateProject.self, EditProject.self, QueryProjects.self,
      CreateMilestone.self, EditMilestone.self, QueryMilestones.self,
      CreateSprint.self, EditSprint.self, CloseSprint.self, ShowSprint.self, QuerySprints.self,
      GetWorkflow.self, SetWorkflow.self,
      SaveView.self, RemoveView.self, QueryViews.self, RenameLabel.self, QueryLabels.self,
      ShowBoard.self, ShowGraph.self, QueryHistory.self, ShowDiff.self, ShowReport.self, ShowChangelog.self,
      ShowInbox.self, ShowDigest.self, QueryChanges.self,
      ExplainCode.self, QueryTodos.self, UndoChange.self, ImportTasks.self, ExportTasks.self,
      SyncStore.self, GetStatus.self, CommitEdits.self, ResolveConflicts.self, ShareStore.self, UnshareStore.self,
      CheckStore.self, DiagnoseClone.self, UpgradeStore.self,
    ] as [any Operation.Type]).map(Intent.init)

  private let operation: any Operation.Type

  package var signature: Signature { operation.signature }

  package static var signatures: [Signature] { all.map(\.signature) }
  package static var names: [String] { signatures.map(\.name) }

  /// The intent with a name, or the one behind the MCP tool with that name.
  package static func named(_ name: String) throws(TransitError) -> Intent {
    let spelling = name.pieces(separatedBy: "_").joined(separator: "-")
    guard let intent = all.first(where: { $0.signature.name == spelling || $0.signature.toolName == name }) else {
      let suggestion = Suggestion.sentence(for: name, among: names)
      throw .invalid("\(name.quoted) is not an intent.\(suggestion) Expected one of: \(names.joined(separator: ", ")).")
    }
    return intent
  }

  /// Checks an input. `fields` trims the output if the input names none of its own.
  package func step(for json: JSON, fields: FieldSelection? = nil) throws -> Step {
    let input = try operation.input(from: json)
    let kept = try input.fields ?? fields
    let actor = input.string(Parameter.actor.name)?.trimmed.nonEmpty
    return try operation.init(input).step(keeping: kept).acting(as: actor, forcing: input[Parameter.force.name] == true)
    {
      try signature.verify(input, isFrom: $0)
    }
  }

  package static func input(parsing bytes: [UInt8]) throws(TransitError) -> JSON {
    do { return try JSON(parsing: TextEncoding.utf8(bytes)) } catch {
      throw .invalid("Line \(error.line) of the input: \(error.cause).")
    }
  }
}
