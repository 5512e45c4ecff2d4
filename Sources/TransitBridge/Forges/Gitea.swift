import TransitCore

struct Gitea: Forge {
  private static let newLabelColor = "#ededed"

  let api: RepositoryAPI

  func blockers(of issue: ForgeIssue) throws -> [Int]? { try api.blockers(of: issue, listedAt: "dependencies") }

  /// Gitea passes over a name that it does not know, and would create a second label of a name that it does.
  func add(labels: [String], to issue: ForgeIssue) throws {
    let known = try api.all(api.url("labels")) + inheritedLabels()
    let ids = try labels.map { name in
      let existing = known.first { $0["name"].string?.isSameName(as: name) == true }
      return try (existing ?? createLabel(name))["id"]
    }
    try api.client.json(.post, api.url("issues/\(issue.number)/labels"), body: ["labels": .array(ids)])
  }

  func remove(_ label: ForgeIssue.Label, from issue: ForgeIssue) throws {
    guard let id = label.id else { throw api.client.notAForge }
    try api.client.json(.delete, api.url("issues/\(issue.number)/labels/\(id)"))
  }

  func labels() throws -> [JSON]? { try api.allIfOffered(api.url("labels")).map { try $0 + inheritedLabels() } }

  func rename(_ label: ForgeIssue.Label, to name: String) throws {
    guard let id = label.id else { throw api.client.notAForge }
    try api.client.json(.patch, api.url("labels/\(id)"), body: ["name": JSON(name)])
  }

  func request(for state: IssueState) -> JSON { ["state": state == .open ? "open" : "closed"] }

  func assign(_ added: [String], inPlaceOf removed: [String], to issue: ForgeIssue) throws {
    let others = issue.assignees.filter { login in !(removed + added).contains(where: login.isSameName) }
    try api.edit(issue, ["assignees": JSON(added + others)])
  }

  func setMilestone(_ name: String?, of issue: ForgeIssue) throws {
    try api.edit(issue, ["milestone": name.map { try api.milestone(named: $0)["id"] } ?? 0])
  }

  func setBlocking(_ isBlocking: Bool, of issue: ForgeIssue, by blocker: ForgeIssue) throws {
    let repository = api.name.pieces(separatedBy: "/")[1]
    let body: JSON = ["owner": JSON(api.owner), "repo": JSON(repository), "index": JSON(blocker.number)]
    do {
      try api.client.json(isBlocking ? .post : .delete, api.url("issues/\(issue.number)/dependencies"), body: body)
    } catch let error as ForgeError where error.status == 500 {
      // That is how Gitea refuses one.
      throw ForgeError(kind: .rejected, reason: "it may make a cycle there", hint: error.hint)
    }
  }

  private func inheritedLabels() throws -> [JSON] {
    try api.allIfOffered("\(api.client.bridge.apiURL)/orgs/\(api.owner)/labels") ?? []
  }

  private func createLabel(_ name: String) throws -> JSON {
    try api.client.json(.post, api.url("labels"), body: ["name": JSON(name), "color": JSON(Self.newLabelColor)])
  }
}
