import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

private let map = Option(
  "map", value: "OLD=NEW", repeats: true, "Say what takes the place of a status, type or choice that is in use")

extension Command {
  static let workflowShow = Command(
    name: "workflow show", summary: "Show the statuses, gates, types and fields", example: "workflow --json"
  ) { call in try call.answer(GetWorkflow()) { workflow, _ in workflow.lines } }

  static let workflowSet = Command(
    name: "workflow set", summary: "Replace the workflow with that of a file",
    details:
      "The file is JSON, as \"transit workflow --json\" prints it, and - reads standard input. It can also be a ready-made one: "
      + "\(WorkflowDefinition.readyMadeNames.joined(separator: ", ")). Branches that still hold a word that goes follow --map when they merge.",
    operands: [Operand(name: "FILE", kind: .file)], options: [map, .dryRun, .force], writes: true,
    example: "workflow set default --dry-run"
  ) { call in try call.setWorkflow(call.workflow(named: call.operands[0]), since: nil) }

  static let workflowEdit = Command(
    name: "workflow edit", summary: "Change the workflow in your editor", options: [map, .force], writes: true,
    example: "workflow edit"
  ) { call in
    guard call.hasEditor else {
      throw call.arguments.failure(
        "It needs a terminal for your editor. To give a file, use: transit workflow set FILE")
    }
    let store = try call.store
    let old = try store.workflowAsItIs()
    let text = old.problems.isEmpty ? old.text : String(bytes: old.file ?? [])
    try store.editInEditor(text, fileName: "workflow.json").using { text in
      guard !text.trimmed.isEmpty else { return call.console.note("The file was empty, so nothing was changed.") }
      try call.setWorkflow(WorkflowDefinition(file: text.bytes, called: "the workflow"), since: old)
    }
  }
}

extension Invocation {
  /// That of standard input, a ready-made one, or that of a file.
  func workflow(named name: String) throws -> WorkflowDefinition {
    guard name != "-" else {
      return try WorkflowDefinition(
        file: console.readInput(as: "workflow", limit: Limits.fileBytes), called: "the workflow")
    }
    if let readyMade = WorkflowDefinition(readyMade: name) { return readyMade }
    guard let bytes = try Files.read(name, limit: Limits.fileBytes, followingLinks: true) else {
      let names = WorkflowDefinition.readyMadeNames.joined(separator: ", ")
      throw TransitError.invalid(
        "There is no file \(name.quoted). Name a JSON file, or a ready-made workflow: \(names).")
    }
    return try WorkflowDefinition(file: bytes, called: name.quoted)
  }

  fileprivate func setWorkflow(_ definition: WorkflowDefinition, since old: Workflow?) throws {
    var operation = SetWorkflow(
      definition, mapping: Dictionary(try pairs(map)) { _, last in last }, isDryRun: has(.dryRun))
    operation.basis = old
    try run(operation) { workflow, hasChanged in
      guard hasChanged else { return ["Nothing to change in the workflow."] }
      return [has(.dryRun) ? "The workflow would be:" : "Changed the workflow.", ""] + workflow.lines
    }
    if has(.dryRun) { console.note("That was a dry run, so nothing was changed.") }
  }
}
