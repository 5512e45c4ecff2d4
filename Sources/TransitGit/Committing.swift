import TransitSystem

/// Writing commits, and checking their signatures.
extension Repository {
  private struct Draft {
    let tree: ObjectID
    let parents: [ObjectID]
    let author: Signature
    let message: [UInt8]
    var encoding: String?
  }

  /// Writes a commit, by the user unless it has another author. It is signed if the user's commits are.
  package func writeCommit(tree: ObjectID, parents: [ObjectID], message: String, author: Signature? = nil) throws
    -> ObjectID
  {
    try write(
      Draft(tree: tree, parents: parents, author: author ?? identity().author, message: Array("\(message)\n".utf8)))
  }

  /// Writes a commit with another's author, date and message, as a rebase would.
  package func writeCopy(of original: Commit, tree: ObjectID, parent: ObjectID) throws -> ObjectID {
    let author = try original.author ?? identity().author
    return try write(
      Draft(tree: tree, parents: [parent], author: author, message: original.rawMessage, encoding: original.encoding))
  }

  /// Writes a commit with another's author and date, and a message of its own.
  package func writeCommit(byAuthorOf original: Commit, tree: ObjectID, parent: ObjectID?, message: String) throws
    -> ObjectID
  {
    let author = try original.author ?? identity().author
    return try write(
      Draft(tree: tree, parents: parent.map { [$0] } ?? [], author: author, message: Array("\(message)\n".utf8)))
  }

  /// Why `git merge --verify-signatures` would refuse a commit; nil if it would not.
  package func signatureFault(of commit: ObjectID) throws -> String? {
    // Merging asks for more trust than `verify-commit` does.
    let trust = try config["gpg.minTrustLevel"] == nil ? ["-c", "gpg.minTrustLevel=marginal"] : []
    let result = try git.process(trust + ["verify-commit", "\(commit)"]).run()
    guard !result.succeeded else { return nil }
    return result.errors.isEmpty ? "it is not signed" : GitError.tidy(result.errorText)
  }

  private func write(_ draft: Draft) throws -> ObjectID {
    let committer = try identity().committer
    if try config.flag("commit.gpgSign") == true { return try writeSigned(draft, committer: committer) }
    var headers = ["tree \(draft.tree)"]
    headers += draft.parents.map { "parent \($0)" }
    headers += ["author \(draft.author)", "committer \(committer)"]
    if let encoding = draft.encoding { headers.append("encoding " + encoding) }
    return try objects.write(.commit, Array((headers.joined(separator: "\n") + "\n\n").utf8) + draft.message)
  }

  private func writeSigned(_ draft: Draft, committer: Signature) throws -> ObjectID {
    let people = [
      "GIT_AUTHOR_NAME": draft.author.name, "GIT_AUTHOR_EMAIL": draft.author.email,
      "GIT_AUTHOR_DATE": "@\(draft.author.seconds) \(draft.author.zone)",
      "GIT_COMMITTER_DATE": "@\(committer.seconds) \(committer.zone)",
    ]
    let encoding = ["-c", "i18n.commitEncoding=\(draft.encoding ?? "UTF-8")"]
    let parents = draft.parents.flatMap { ["-p", "\($0)"] }
    try flush()
    var process = try forWriting(homeGit).setting(people).process(
      encoding + ["commit-tree", "-S", "\(draft.tree)"] + parents)
    process.attachment = mayPrompt ? .prompting : .detached
    process.isInterruptible = true
    let result = try process.run(input: draft.message)
    guard result.succeeded, let id = ObjectID(result.text.prefix { !$0.isNewline }) else {
      throw GitError("sign the commit", result.errorText + "\nMend the signing set-up, or turn off commit.gpgSign.")
    }
    return id
  }
}
