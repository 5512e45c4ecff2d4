import TransitCore

/// Brings the mirror up to date with the forge.
struct MirrorReader {
  let api: RepositoryAPI
  let mirror: Mirror
  let progress: (String) -> Void

  /// Reads what has changed, and every issue if there is a sign that some have gone.
  func open(fully: Bool) throws {
    if fully { mirror.forgetProgress() }
    let isFirst = mirror.issues.isEmpty
    if fully { try audit() } else { try readIssues() }
    // No list of changes shows a deleted or transferred issue, but the count of open ones does.
    if let count = api.openCount, count != mirror.openCount + mirror.countError {
      if !fully && !isFirst { try audit() }
      mirror.countError = count - mirror.openCount
    }
    try readComments()
    try readDetails()
  }

  /// Reads what has changed.
  func refresh() throws {
    try readIssues()
    try readComments()
    try readDetails()
  }

  /// Reads one issue as it is at this moment; nil if it has gone.
  @discardableResult
  func reread(_ number: Int) throws -> ForgeIssue? {
    switch try api.issue(number) {
    case .found(let issue):
      return try putWithDetails(issue)
    case .absent(let absence):
      mirror.remove(number, because: absence)
      return nil
    }
  }

  private func audit() throws {
    var unseen = Set(mirror.issues.keys)
    mirror.issueCursor = Mirror.Cursor()
    mirror.openPullRequests = []
    try readIssues { unseen.remove($0) }
    for number in unseen.sorted() { try reread(number) }
  }

  private func readIssues(noting note: (Int) -> Void = { _ in }) throws {
    try read("issues?" + api.kind.issueQuery, of: "issue", at: \.issueCursor) { json in
      if let issue = ForgeIssue(json) {
        mirror.put(listed: issue)
        note(issue.number)
      } else if let number = json["number"].integer {
        mirror.openPullRequests.remove(number)
        if json["state"] == "open" { mirror.openPullRequests.insert(number) }
      }
    }
  }

  private func readComments() throws {
    try read("issues/comments", of: "comment", at: \.commentCursor) { json in
      if let comment = ForgeComment(json) { mirror.put(comment) }
    }
  }

  private func readDetails() throws {
    let issues = mirror.sortedIssues.filter { !$0.hasDetails }
    for (position, issue) in issues.enumerated() {
      progress("Reading the details of issue \(position + 1) of \(issues.count)")
      try putWithDetails(issue)
      try mirror.saveNowAndThen()
    }
  }

  @discardableResult
  private func putWithDetails(_ issue: ForgeIssue) throws -> ForgeIssue {
    var issue = issue
    // Times are in whole seconds, so a second change in the same one would go unnoticed.
    issue.hasDetails = api.client.forgeTime.map { $0 > issue.updated } ?? true
    issue.blockers = try api.forge.blockers(of: issue)
    // An issue that was transferred here brings comments that are older than the cursor.
    if issue.commentCount > mirror.comments(on: issue.number).count {
      for comment in try api.comments(on: issue) { mirror.put(comment) }
    }
    mirror.put(issue)
    return issue
  }

  private typealias CursorPath = ReferenceWritableKeyPath<Mirror, Mirror.Cursor>

  /// Finishes a reading that was cut short, and then reads what has changed since that began.
  private func read(_ list: String, of noun: String, at cursor: CursorPath, taking take: (JSON) -> Void) throws {
    if let page = mirror[keyPath: cursor].nextPage { try follow(page, of: noun, at: cursor, taking: take) }
    var url = api.firstPageURL(of: api.url(list))
    if let since = mirror[keyPath: cursor].since {
      url += "&since=" + (since.description.prefix(19) + "Z").percentEncoded
    }
    mirror[keyPath: cursor].started = api.client.forgeTime
    try follow(url, of: noun, at: cursor, taking: take)
  }

  private func follow(_ first: String, of noun: String, at path: CursorPath, taking take: (JSON) -> Void) throws {
    var cursor = mirror[keyPath: path]
    var url: String? = first
    var count = 0
    while let address = url, let page = try api.page(at: address, etag: cursor.etag) {
      page.items.forEach(take)
      count += page.items.count
      progress("Read \(count.counted(noun)) of \(api.name)")
      let dates = page.items.compactMap { $0["updated_at"].timestamp }
      cursor.latest = (dates + [cursor.latest].compactMap { $0 }).max()
      let isWholeList = cursor.nextPage == nil && page.next == nil
      cursor.etag = isWholeList ? page.etag : nil
      cursor.nextPage = page.next
      if page.next == nil { advance(&cursor) }
      mirror[keyPath: path] = cursor
      try mirror.saveNowAndThen()
      url = page.next
    }
  }

  /// Moves past the latest change once nothing more can turn up before it. The request then stays the same, so its
  /// ETag holds.
  private func advance(_ cursor: inout Mirror.Cursor) {
    guard let latest = cursor.latest else { return }
    let settled = (cursor.started ?? latest).adding(seconds: -api.kind.listLagSeconds)
    let since = min(settled, latest.adding(seconds: 1))
    if since != cursor.since { cursor.etag = nil }
    cursor.since = since
  }
}
