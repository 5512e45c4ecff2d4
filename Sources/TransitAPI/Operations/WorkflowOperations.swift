import TransitKit

package struct GetWorkflow: ReadOperation {
  package static let signature = Signature(
    "get-workflow", "The statuses, gates, types and fields.", effect: .reads, tool: .unlisted())

  package init() {}
  package init(_ input: Input) {}

  package func answer(from view: StoreView) -> Workflow { view.workflow }

  package func json(of workflow: Workflow, in view: StoreView, for fields: FieldSelection?) -> JSON {
    workflow.definition.json
  }
}

/// It cannot be in a batch, whose other items were written for the workflow that it replaces.
package struct SetWorkflow: StoreOperation {
  package static let signature = Signature(
    "set-workflow", "Replace the workflow.",
    takes: [
      Parameter("workflow", .object, required: true),
      Parameter("map", .pairs(nullable: false), "The successor of each status or type that goes"),
      Parameter("dryRun", .boolean),
    ], effect: .overwrites, tool: .unlisted())

  private let definition: WorkflowDefinition
  private let mapping: [String: String]
  private let isDryRun: Bool
  /// The one that the user saw, so that this never undoes a change that was made meanwhile.
  package var basis: Workflow?

  package init(_ definition: WorkflowDefinition, mapping: [String: String] = [:], isDryRun: Bool = false) {
    (self.definition, self.mapping, self.isDryRun) = (definition, mapping, isDryRun)
  }

  package init(_ input: Input) throws {
    let definition = try WorkflowDefinition(WorkflowReader(input["workflow"] ?? .null), called: "the workflow")
    self.init(definition, mapping: input.pairs("map"), isDryRun: input["dryRun"] == true)
  }

  package func run(on store: TaskStore) throws -> (workflow: Workflow, hasChanged: Bool) {
    func apply(in transaction: Transaction) throws -> (workflow: Workflow, hasChanged: Bool) {
      let old = Workflow.current
      guard basis.map({ $0.file == old.file }) ?? true else {
        throw TransitError(.preconditionFailed, "The workflow has been changed meanwhile, so nothing was saved.")
      }
      let new = try transaction.setWorkflow(definition, mapping: mapping)
      return (new, new.file != old.file)
    }
    return try isDryRun ? store.rehearse(apply) : store.write(apply)
  }

  package func json(of output: (workflow: Workflow, hasChanged: Bool), on store: TaskStore, for fields: FieldSelection?)
    -> JSON
  {
    output.workflow.definition.json
  }
}
