import TransitCore

struct GitHub: Forge {
  let api: RepositoryAPI

  func blockers(of issue: ForgeIssue) throws -> [Int]? {
    try api.blockers(of: issue, listedAt: "dependencies/blocked_by")
  }

  /// GitHub changes a reason only along with the state, and an issue is never reopened for the sake of one.
  func request(for state: IssueState) -> JSON {
    state == .open
      ? ["state": "open"] : ["state": "closed", "state_reason": state == .completed ? "completed" : "not_planned"]
  }

  func rename(_ label: ForgeIssue.Label, to name: String) throws {
    try api.client.json(.patch, api.url("labels/\(label.name.percentEncoded)"), body: ["new_name": JSON(name)])
  }

  /// A `PATCH` names every assignee, and fails if one of those is a bot.
  func assign(_ added: [String], inPlaceOf removed: [String], to issue: ForgeIssue) throws {
    for (method, logins) in [(HTTPRequest.Method.post, added), (.delete, removed)] where !logins.isEmpty {
      try api.client.json(method, api.url("issues/\(issue.number)/assignees"), body: ["assignees": JSON(logins)])
    }
  }

  /// A `PATCH` would replace every label, including one that somebody added a moment ago.
  func add(labels: [String], to issue: ForgeIssue) throws {
    try api.client.json(.post, api.url("issues/\(issue.number)/labels"), body: ["labels": JSON(labels)])
  }

  func remove(_ label: ForgeIssue.Label, from issue: ForgeIssue) throws {
    try api.client.json(.delete, api.url("issues/\(issue.number)/labels/\(label.name.percentEncoded)"))
  }

  func setMilestone(_ name: String?, of issue: ForgeIssue) throws {
    try api.edit(issue, ["milestone": name.map { try api.milestone(named: $0)["number"] } ?? .null])
  }

  func setBlocking(_ isBlocking: Bool, of issue: ForgeIssue, by blocker: ForgeIssue) throws {
    let url = api.url("issues/\(issue.number)/dependencies/blocked_by")
    if isBlocking {
      try api.client.json(.post, url, body: ["issue_id": JSON(blocker.id)])
    } else {
      try api.client.json(.delete, "\(url)/\(blocker.id)")
    }
  }

  func setParent(_ parent: ForgeIssue?, of issue: ForgeIssue) throws {
    if let parent {
      let body: JSON = ["sub_issue_id": JSON(issue.id), "replace_parent": true]
      try api.client.json(.post, api.url("issues/\(parent.number)/sub_issues"), body: body)
    } else if let former = issue.parent {
      try api.client.json(.delete, api.url("issues/\(former)/sub_issue"), body: ["sub_issue_id": JSON(issue.id)])
    }
  }
}
