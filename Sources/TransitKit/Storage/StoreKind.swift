import TransitCore
import TransitGit

/// Where a store's commits go: to the branches of the code, or to a branch of its own.
package struct StoreKind: Sendable, Equatable {
  /// A branch that holds a store and nothing else.
  package struct OwnBranch: Sendable, Equatable {
    /// Its name on the remote.
    package let name: String
    /// The clone's copy.
    let ref: String
  }

  let mode: StoreMode
  /// Nil where the store is on every branch of the code, and changes go to the one that is checked out.
  package let ownBranch: OwnBranch?
  /// What ends the subject of each commit.
  let subjectEnding: String
  /// Where else a task may be that has a number and is not here.
  let absence: Message

  static let besideCode = StoreKind(
    mode: .branch, ownBranch: nil, subjectEnding: "",
    absence: "no branch that this clone knows has it. It may not be pushed yet; \(git: "fetch") to look.")

  /// It holds nothing for CI to build.
  static let sharedBoard = StoreKind(
    mode: .shared, ownBranch: OwnBranch(name: SharedBoard.branch, ref: SharedBoard.ref),
    subjectEnding: CommitMessage.skipCI,
    absence: "it has not reached this board. It may not be published yet; \(step: .sync) to look.")

  /// Whether each branch and worktree of the code has a version of the store, and the index holds code too.
  var followsCode: Bool { ownBranch == nil }

  /// A revision as git knows it. The store's own branch goes by its name, though the clone has no such branch.
  func revision(_ name: String) -> String {
    guard let ownBranch, let rest = name.removingPrefix(ownBranch.name), rest.first.map("~^@".contains) ?? true
    else { return name }
    return ownBranch.ref + rest
  }
}
