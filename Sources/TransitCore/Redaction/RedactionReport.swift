/// What to take out of a store.
package enum RedactionTarget: Sendable {
  case text(Secret)
  /// An attachment, by its name or its path, on any task or on one.
  case attachment(String, of: TaskReference?)
}

/// What a redaction has done, or is about to do.
package struct RedactionReport: Sendable {
  /// The files that held it, by their paths without it.
  package var files: [String] = []
  /// How many commits of a shared board are replaced.
  package var rewrittenCommits = 0
  /// The remote that has those.
  package var remote: String?
  /// The commits of this clone that still hold it, newest first, each with its subject without it.
  package var remainingCommits: [(commit: String, subject: String)] = []

  package init() {}

  package var hasFoundAny: Bool { !files.isEmpty || rewrittenCommits > 0 || !remainingCommits.isEmpty }
}
