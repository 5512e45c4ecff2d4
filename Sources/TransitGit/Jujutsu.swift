import TransitSystem

/// A working tree that jj keeps, beside git's folder. There jj makes every commit, and git's HEAD is only its parent.
package struct Jujutsu {
  private let workTree: String
  private let variables: [String: String]

  /// Nil for any other. A folder called `.jj` can come with a clone, but jj's refs do not.
  init?(at layout: RepositoryLayout, variables: [String: String]) {
    guard Files.exists(layout.workTree + "/.jj") else { return nil }
    let packed = try? Files.read(layout.commonDirectory + "/packed-refs", followingLinks: true)
    guard
      Files.exists(layout.commonDirectory + "/refs/jj") || packed?.firstRange(of: " refs/jj/".utf8) != nil
        || Files.exists(layout.commonDirectory + "/reftable")
    else { return nil }
    workTree = layout.workTree
    self.variables = variables
  }

  /// The bookmarks on the working change, or else on its nearest ancestors that have any. None if jj is not installed.
  package func nearestBookmarks() throws -> [String] {
    guard Host.findProgram("jj", variables: variables) != nil else { return [] }
    let template = #"local_bookmarks.map(|bookmark| bookmark.name() ++ "\n").join("")"#
    let arguments = ["log", "--ignore-working-copy", "--no-graph", "-r", "heads(::@ & bookmarks())", "-T", template]
    return try run(arguments).split(separator: "\n").map { String($0.filter { $0 != "\"" }) }
  }

  /// Puts a new bookmark on the working change, or starts a change on one that exists.
  package func start(on bookmark: String, creating: Bool) throws {
    // A change that has a bookmark is other work.
    if creating, try !run(["log", "--no-graph", "-r", "@ & bookmarks()", "-T", "change_id"]).isEmpty {
      try run(["new"])
    }
    try run(creating ? ["bookmark", "create", "-r", "@", "--", bookmark] : ["new", "--", "\"\(bookmark)\""])
  }

  package func forget(_ bookmark: String) throws { try run(["bookmark", "forget", "--", bookmark]) }

  @discardableResult
  private func run(_ arguments: [String]) throws -> String {
    let options = ["-R", workTree, "--no-pager", "--color=never", "--quiet"]
    let result = try Subprocess("jj", options + arguments, variables: variables).run()
    guard result.succeeded else { throw GitError("run jj \(arguments[0])", result.errorText) }
    return result.text
  }
}
