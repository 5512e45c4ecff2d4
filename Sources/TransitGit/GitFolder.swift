import TransitSystem

/// What can be asked of git in a folder that may be in no repository.
package struct GitFolder {
  private let git: GitCommand

  package init(_ path: String, variables: [String: String]) { git = GitCommand(directory: path, variables: variables) }

  package func config() throws -> GitConfig { try GitConfig(reading: git) }

  /// A setting that holds a path, with `~` expanded.
  package func configuredPath(_ key: String) throws -> String? { try git.optionalLine(["config", "--type=path", key]) }

  /// Whether the folder is in a repository, be it a bare one.
  package func isInRepository() throws -> Bool { try git.process(["rev-parse", "--git-dir"]).run().succeeded }

  package func createRepository() throws { try git.output(["init", "--quiet"]) }

  /// The shell command of the user's editor; nil if there is none.
  package func editor() throws -> String? {
    let result = try git.plainProcess(["var", "GIT_EDITOR"]).run()
    let command = String(result.text.prefix { !$0.isNewline })
    return result.succeeded && !command.isEmpty ? command : nil
  }

  /// The shell command of the user's pager; nil if they want none.
  package func pager() throws -> String? {
    func answer(_ arguments: [String]) throws -> String {
      String(try git.plainProcess(arguments).run().text.prefix { !$0.isNewline })
    }
    let own = try answer(["config", "--get", "pager.transit"])
    guard !["false", "no", "off", "0"].contains(own.lowercased()) else { return nil }
    let isCommand = !["", "true", "yes", "on", "1"].contains(own.lowercased()) && git.variables["GIT_PAGER"] == nil
    let command = isCommand ? own : try answer(["var", "GIT_PAGER"])
    return ["", "cat"].contains(command) ? nil : command
  }

  package enum IndexState { case absent, tracked, outsideSparseCheckout }

  /// How the index holds what is below a folder.
  package func indexState(of folder: String) throws -> IndexState {
    guard let entry = try git.lines(["ls-files", "-t", "--sparse", "--", folder]).first else { return .absent }
    return entry.hasPrefix("S") ? .outsideSparseCheckout : .tracked
  }

  /// Merges three files line by line into ours, and says whether the merge is clean.
  package func mergeText(base: String, ours: String, theirs: String) throws -> Bool {
    try git.process(["merge-file"] + Self.sideLabels + [ours, base, theirs]).run().succeeded
  }

  /// A merge driver's command that runs the first of some programs that is still there, or else git's text merge.
  ///
  /// - Parameters:
  ///   - programs: A shell's test for each, and its name, quoted for a shell.
  ///   - verb: Their first argument. The ancestor, ours, theirs and the path follow.
  package static func driverCommand(running programs: [(test: String, name: String)], verb: String) -> String {
    let tries = programs.map {
      "if \($0.test); then \($0.name)".replacing("%", with: "%%") + " \(verb) -- %O %A %B %P; el"
    }
    return tries.joined() + "se git merge-file \(sideLabels.joined(separator: " ")) --marker-size=%L %A %O %B; fi"
  }

  private static let sideLabels = ["-L", "ours", "-L", "base", "-L", "theirs"]
}
