extension Repository {
  /// Gives copies the notes of their originals, if the user's settings would have a rebase do so.
  package func copyNotes(_ copies: [(original: ObjectID, copy: ObjectID)]) throws {
    let isConfigured = try config["notes.rewriteRef"] != nil || git.variables["GIT_NOTES_REWRITE_REF"] != nil
    guard isConfigured, !copies.isEmpty else { return }
    let pairs = copies.map { "\($0.original) \($0.copy)\n" }.joined()
    try writingGit.output(["notes", "copy", "--for-rewrite=rebase"], input: Array(pairs.utf8))
  }
}
