extension TaskStore {
  /// - Parameters:
  ///   - target: What to take out.
  ///   - confirm: Is asked before a shared board's history is rewritten, and throws to refuse.
  package func redact(_ target: RedactionTarget, confirm: (RedactionReport) throws -> Void) throws -> RedactionReport {
    try withParts(outbox: .takeAll) { try Redactor.run(target, with: $0.transactor, confirm: confirm) }
  }

  /// Validates the files. It writes nothing and uses no network.
  ///
  /// - Parameter base: The revision that a pull request is for, to also refuse what must not be merged into it.
  /// - Parameter withTodos: Whether to also refuse a TODO in the code whose task has ended or does not exist.
  public func check(against base: String? = nil, withTodos: Bool = false) throws -> CheckReport {
    try withParts(outbox: .leave) { parts in
      // A pull request for code holds none of a shared board's changes.
      let gate = base.flatMap { parts.store.kind.followsCode ? $0 : nil }.map {
        PullRequestGate(into: $0, of: parts.store, counter: parts.allocator.memory, monitor: parts.monitor)
      }
      var report = try Check.run(at: parts.store.location, gate: gate)
      report.errors += try parts.code.layout.map { try Outbox(in: $0).damage() } ?? []
      for todo in withTodos ? try parts.reader.view().todos() : [] where todo.task?.status.isTerminal != false {
        let cause = todo.task.map { "\($0.handle) is \($0.status.rawValue)" } ?? "there is no task \(todo.reference)"
        report.errors.append(
          FileProblem(
            path: todo.path, ParseError(line: todo.line, "\(cause); do what the mark says, or give it an active task")))
      }
      return report
    }
  }

  /// Looks for what is wrong with the clone, and mends what it can if asked. It never removes another program's lock.
  @discardableResult
  public func doctor(fixing: Bool = false) throws -> [DoctorFinding] {
    try withParts { try Doctor($0.transactor, fixing: fixing).run() }
  }
}
