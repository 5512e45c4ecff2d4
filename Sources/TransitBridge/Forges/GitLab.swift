import TransitCore

struct GitLab: Forge {
  let api: RepositoryAPI

  /// A confidential issue stays out, since the repository may have more readers than it has.
  func usual(issue: JSON) -> JSON {
    let state: JSON = issue["state"] == "closed" ? "closed" : "open"
    guard issue["confidential"] != true, issue["moved_to_id"] == .null else {
      return [
        "number": issue["iid"], "state": state,
        "absence": JSON((issue["confidential"] == true ? Absence.confidential : .transferred).rawValue),
      ]
    }
    return [
      "id": issue["id"], "number": issue["iid"], "html_url": issue["web_url"], "user": issue["author"],
      "title": issue["title"],
      "body": JSON(Self.plain(issue["description"].string ?? "")), "state": state, "locked": issue["discussion_locked"],
      "labels": .array(issue["labels"].elements.map { $0.object == nil ? ["name": $0] : $0 }),
      "assignees": issue["assignees"],
      "milestone": issue["milestone"], "comments": issue["user_notes_count"], "updated_at": issue["updated_at"],
      "closed_at": issue["closed_at"],
      // Its export has whole seconds.
      "created_at": JSON(issue["created_at"].timestamp.map { Timestamp(seconds: $0.seconds) }),
    ]
  }

  /// Null for what GitLab itself has noted, and for a note that only members may read.
  func usual(comment: JSON, on issue: ForgeIssue) -> JSON {
    guard ["system", "internal", "confidential"].allSatisfy({ comment[$0] != true }) else { return .null }
    return [
      "id": comment["id"], "issue_url": JSON(String(issue.number)), "user": comment["author"],
      "body": JSON(Self.plain(comment["body"].string ?? "")), "created_at": comment["created_at"],
    ]
  }

  func url(ofComment id: Int?, on issue: ForgeIssue) -> String {
    api.url("issues/\(issue.number)/notes" + (id.map { "/\($0)" } ?? ""))
  }
  func request(forText body: String) -> JSON { ["description": JSON(Self.inert(body))] }
  func request(forComment body: String) -> JSON { ["body": JSON(Self.inert(body))] }
  func request(for state: IssueState) -> JSON { ["state_event": state == .open ? "reopen" : "close"] }

  func blockers(of issue: ForgeIssue) throws -> [Int]? {
    try blockingLinks(of: issue)?.compactMap { $0["iid"].integer }.sorted()
  }

  func add(labels: [String], to issue: ForgeIssue) throws {
    guard !labels.contains(where: { $0.contains(",") }) else {
      throw ForgeError(kind: .rejected, reason: "a label there cannot have a comma", hint: "Rename the label.")
    }
    try api.edit(issue, ["add_labels": JSON(labels.joined(separator: ","))])
  }

  func remove(_ label: ForgeIssue.Label, from issue: ForgeIssue) throws {
    try api.edit(issue, ["remove_labels": JSON(label.name)])
  }

  func rename(_ label: ForgeIssue.Label, to name: String) throws {
    try api.client.json(
      .put, api.url("labels/\(label.id.map(String.init) ?? label.name.percentEncoded)"), body: ["new_name": JSON(name)])
  }

  /// The first is the one that a plan without several assignees keeps.
  func assign(_ added: [String], inPlaceOf removed: [String], to issue: ForgeIssue) throws {
    let present = try api.client.json(.get, api.url("issues/\(issue.number)"))["assignees"].elements
    func isAmong(_ logins: [String], _ person: JSON) -> Bool {
      logins.contains { person.login?.isSameName(as: $0) == true }
    }
    let people =
      try (api.people() ?? []).filter { isAmong(added, $0) } + present.filter { !isAmong(added + removed, $0) }
    try api.edit(issue, ["assignee_ids": people.isEmpty ? [0] : .array(people.map { $0["id"] })])
  }

  func setMilestone(_ name: String?, of issue: ForgeIssue) throws {
    try api.edit(issue, ["milestone_id": name.map { try api.milestone(named: $0)["id"] } ?? 0])
  }

  func setBlocking(_ isBlocking: Bool, of issue: ForgeIssue, by blocker: ForgeIssue) throws {
    let url = api.url("issues/\(issue.number)/links")
    if isBlocking {
      try api.client.json(
        .post, url,
        body: [
          "target_project_id": JSON(api.id), "target_issue_iid": JSON(blocker.number), "link_type": "is_blocked_by",
        ])
    } else if let link = try blockingLinks(of: issue)?.first(where: { $0["iid"].integer == blocker.number })?[
      "issue_link_id"
    ].integer {
      try api.client.json(.delete, "\(url)/\(link)")
    }
  }

  private func blockingLinks(of issue: ForgeIssue) throws -> [JSON]? {
    try api.allIfOffered(api.url("issues/\(issue.number)/links"))?.filter {
      $0["link_type"] == "is_blocked_by" && $0["project_id"].integer == api.id
    }
  }

  /// GitLab obeys a line such as `/close`, and takes it out. After a backslash it shows the same, and is only text.
  static func inert(_ text: String) -> String { changingCommands(in: text) { "\\" + $0 } }

  static func plain(_ text: String) -> String { changingCommands(in: text) { $0.removingPrefix("\\") ?? $0 } }

  private static func changingCommands(in text: String, _ change: (String) -> String) -> String {
    func isCommand(_ line: String) -> Bool {
      let rest = line.drop { $0 == "\\" }
      return rest.first == "/" && rest.dropFirst().first?.isLetter == true
    }
    guard case let lines = text.lines, lines.contains(where: isCommand),
      case let code = MarkdownOutline(of: lines).codeLines
    else { return text }
    return lines.enumerated().map { isCommand($1) && !code.contains($0) ? change($1) : $1 }.joined(separator: "\n")
  }
}
