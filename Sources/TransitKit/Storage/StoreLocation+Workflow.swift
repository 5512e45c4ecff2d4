import Synchronization
import TransitCore
import TransitGit
import TransitSystem

extension StoreLocation {
  /// Reads the workflow, and has the call go by it from here on.
  @discardableResult
  func adoptWorkflow() -> Workflow {
    let workflow: Workflow
    do {
      let bytes = try StoreFile(StorePath.workflow, under: root)?.bytes
      workflow = bytes.map { Workflow.current.file == $0 ? .current : Workflow(file: $0) } ?? .standard
    } catch {
      workflow = Workflow(.standard, problems: [error])
    }
    workflow.adopt(for: root)
    return workflow
  }
}

extension ObjectStore {
  /// The bytes of the workflow in a `.transit` tree; nil if it has none.
  func workflowFile(in store: ObjectID?) throws -> [UInt8]? {
    try item(at: StorePath.workflow.lastPathName, in: store)?.blob.map { try read(.blob, $0) }
  }

  /// A commit's workflow, with today's prefixes. Today's stands in for one that has a mistake.
  func workflow(at commit: ObjectID?) throws -> Workflow {
    let today = Workflow.current
    let file = try workflowFile(in: Snapshot(of: commit, in: self).store)
    guard file != today.file, case let then = file.map(Workflow.init(file:)) ?? .standard, then.problems.isEmpty else {
      return today
    }
    var definition = then.definition
    definition.former.prefixes += [then.prefix] + today.definition.former.prefixes
    definition.prefix = today.prefix
    return Workflow(definition)
  }
}

extension Array where Element: Sendable {
  /// Like `parallelMap`, for work that decodes tasks. Another thread does not have the call's workflow at hand.
  func decodingInParallel<Output: Sendable>(worthwhile: Bool = true, _ transform: @Sendable (Element) throws -> Output)
    throws -> [Output]
  {
    let workflow = Workflow.current
    // Each thread has its own copy, since threads that count references to one object hold each other up.
    let spare = Mutex([workflow])
    return try parallelMap(worthwhile: worthwhile) { element in
      let own =
        spare.withLock { $0.popLast() }
        ?? Workflow(workflow.definition, file: workflow.file, problems: workflow.problems)
      defer { spare.withLock { $0.append(own) } }
      return try own.applying { try transform(element) }
    }
  }
}
