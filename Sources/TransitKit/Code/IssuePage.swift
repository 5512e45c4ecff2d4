import TransitCore
import TransitGit

extension Repository {
  /// The address of a task's issue. A store names no host, so it comes from the clone's bridges, or else its remotes.
  func pageOfIssue(of task: TaskRecord) throws -> String? {
    guard let link = task.unknown[BridgeKeys.issue], let forge = link["forge"].string,
      let name = link["repository"].string,
      let number = link["issue"].integer, name.utf8.allSatisfy({ $0.isASCIIAlphanumeric || "/-._".utf8.contains($0) })
    else { return nil }
    let config = try config
    let bridges = config.subsections(of: "transit-bridge", setting: "forge").filter {
      config["transit-bridge.\($0).forge"] == forge
    }
    let fitting = bridges.first { $0.lowercased() == name.lowercased() } ?? (bridges.count == 1 ? bridges[0] : nil)
    let site = fitting.flatMap { config["transit-bridge.\($0).url"] }.map { url in
      ["/api/v1", "/api/v3", "/api/v4"].lazy.compactMap(url.removingSuffix).first
        ?? (forge == "github" ? url.replacing("://api.", with: "://") : url)
    }
    let remotes = config.remotes.compactMap { config.url(of: $0).flatMap(RepositoryAddress.webPage(of:)) }
    let home = site.map { $0 + "/" + name } ?? remotes.first { $0.lowercased().hasSuffix("/" + name.lowercased()) }
    return home.map { "\($0)/\(forge == "gitlab" ? "-/" : "")issues/\(number)" }
  }
}

extension TaskStore {
  package func pageOfIssue(of task: TaskRecord) throws -> String? {
    task.isLinkedToIssue ? try withParts { try $0.store.git.pageOfIssue(of: task) } : nil
  }
}
