import TransitCore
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

extension Array where Element: Sendable {
  /// Like `parallelMap`, for work that decodes tasks. Another thread does not have the call's workflow at hand.
  func decodingInParallel<Output: Sendable>(worthwhile: Bool = true, _ transform: @Sendable (Element) throws -> Output)
    throws -> [Output]
  {
    let workflow = Workflow.current
    return try parallelMap(worthwhile: worthwhile) { element in try workflow.applying { try transform(element) } }
  }
}
