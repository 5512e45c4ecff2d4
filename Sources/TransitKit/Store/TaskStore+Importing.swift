extension TaskStore {
  /// Brings in the tasks of another tracker's export, or of a spreadsheet, all or nothing.
  ///
  /// Importing again updates what changed at the source, and keeps edits made here.
  @discardableResult
  public func importTasks(fromPath path: String, options: ImportOptions = ImportOptions()) throws -> ImportSummary {
    try importTasks(options) {
      try Source(path: path, format: options.format, columns: options.columns, sheet: options.sheet)
    }
  }

  /// Imports an export that is in memory, as ``importTasks(fromPath:options:)`` does.
  @discardableResult
  public func importTasks(fromBytes bytes: some Collection<UInt8>, options: ImportOptions = ImportOptions()) throws
    -> ImportSummary
  {
    try importTasks(options) {
      try Source(Array(bytes), format: options.format, columns: options.columns, sheet: options.sheet)
    }
  }

  /// The tasks that match a query, by number unless it gives an order, with their comments and projects.
  public func export(_ query: TaskQuery = .all, as format: ExportFormat = .json) throws -> String {
    try read { try $0.export(query, as: format) }
  }

  private func importTasks(_ options: ImportOptions, reading read: () throws -> Source) throws -> ImportSummary {
    try withParts(outbox: options.isDryRun ? .takeUncommitted : .takeAll) { parts in
      let source = try read()
      parts.monitor.progress(.preparing, of: source.count)
      let issued = options.keepsNumbers ? try parts.transactor.allocator.memory.knownNumbers() : nil
      let wanted = issued.map { KeptNumbers(issued: Set($0.values)) }
      let body = { (changes: ChangeSet) in
        (result: try source.apply(to: changes, options: options, keeping: wanted), changes: changes)
      }
      let (result, changes) =
        try options.isDryRun
        ? parts.transactor.rehearse(as: .relay, body) : parts.transactor.run(as: .relay, body).value
      var summary = result.summary
      summary.renumbered = try result.numbers?.renumbered(in: changes) ?? []
      return summary
    }
  }
}
