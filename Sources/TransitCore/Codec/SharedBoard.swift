/// The names and notes by which a store lives on a branch of its own.
package enum SharedBoard {
  /// The branch, on the remote.
  package static let branch = "transit-tasks"
  /// The clone's own copy of it. Outside `refs/heads`, no list of branches shows it.
  package static let ref = "refs/transit/tasks"
  /// The remote's tip when this clone last held it. It outlives a deletion or a rewind there, and so shows either.
  package static let seenRef = "refs/transit/tasks-seen"

  /// What a `config.json` says about the files around it.
  package enum Role {
    case store
    /// On a code branch: the tasks have moved to the shared board.
    case marker
    /// On the shared board: the tasks have moved back beside the code.
    case unshared
  }

  package static let marker = "{\"formatVersion\": \(StoreFormat.version), \"sharedBranch\": \"\(branch)\"}\n"

  package static func unsharedConfig(of format: Int) -> String {
    "{\"formatVersion\": \(format), \"unshared\": true}\n"
  }

  /// A damaged file counts as a store's, whose opening then names the damage.
  package static func role(of config: [UInt8]) -> Role {
    guard let json = try? JSON(parsing: TextEncoding.utf8(config)) else { return .store }
    return json["sharedBranch"] != .null ? .marker : json["unshared"] == true ? .unshared : .store
  }
}
