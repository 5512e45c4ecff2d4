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
    var unseen = fully ? Set(mirror.issues.keys) : []
    try readIssues { unseen.remove($0) }
    for number in unseen.sorted() { try reread(number) }
    // No list of changes shows a deleted or transferred issue, but the count of open ones does.
    if let count = api.openCount, count != mirror.openCount + mirror.countError || mirror.unaudited != nil {
      if !fully && !isFirst { try auditOpenIssues() }
      mirror.countError = count - mirror.openCount
    }
    try readRest()
    try auditComments()
  }

  /// Gitea leaves an issue's date alone when a comment is deleted, so only the count of all comments shows that.
  private func auditComments() throws {
    guard api.kind == .gitea, mirror.commentCount > 0,
      let total = try api.client.send(.get, api.url("issues/comments?limit=1")).headers["x-total-count"].flatMap({
        Int($0)
      })
    else { return }
    if total < mirror.commentCount + mirror.commentSurplus {
      mirror.issueCursor = Mirror.Cursor()
      try refresh()
    }
    mirror.commentSurplus = max(0, total - mirror.commentCount)
  }

  /// Reads what has changed.
  func refresh() throws {
    try readIssues()
    try readRest()
  }

  /// Reads one issue as it is at this moment; nil if it has gone.
  @discardableResult
  func reread(_ number: Int, withComments: Bool = false) throws -> ForgeIssue? {
    switch try api.issue(number) {
    case .found(let issue):
      return try putWithDetails(mirror.catalog.identifying(issue), isThorough: true, withComments: withComments)
    case .absent(let absence):
      mirror.remove(number, because: absence)
      return nil
    }
  }

  func readCatalog() throws {
    let (old, new) = (mirror.catalog, try api.catalog())
    for issue in mirror.sortedIssues where new.hasLostSome(of: issue, since: old) { try reread(issue.number) }
    mirror.take(new)
  }

  private func readRest() throws {
    if mirror.issues.values.contains(where: { !$0.labels.isEmpty || $0.milestone != nil }) { try readCatalog() }
    if let list = api.kind.commentList {
      try read(list, of: "comment", at: \.commentCursor) { json in
        if let comment = ForgeComment(json) { mirror.put(comment) }
      }
    }
    try readDetails()
  }

  /// It goes on from where an earlier run stopped.
  private func auditOpenIssues() throws {
    if mirror.unaudited == nil {
      mirror.unaudited = Set(mirror.issues.values.filter(\.isOpen).map(\.number)).union(mirror.openPullRequests)
      mirror.auditCursor = Mirror.Cursor(
        nextPage: api.firstPageURL(of: api.url("issues?" + api.kind.issueQuery(openOnly: true))))
    }
    if let page = mirror.auditCursor.nextPage {
      try follow(page, of: "open issue", at: \.auditCursor) {
        if let number = take(listed: $0) { mirror.unaudited?.remove(number) }
      }
    }
    for number in mirror.unaudited?.sorted() ?? [] {
      if mirror.openPullRequests.remove(number) == nil { try reread(number) }
      mirror.unaudited?.remove(number)
    }
    mirror.unaudited = nil
  }

  private func readIssues(noting note: (Int) -> Void = { _ in }) throws {
    try read("issues?" + api.kind.issueQuery(openOnly: false), of: "issue", at: \.issueCursor) {
      take(listed: $0).map(note)
    }
  }

  /// Returns its number.
  private func take(listed item: JSON) -> Int? {
    let json = api.forge.usual(issue: item)
    guard let number = json["number"].integer else { return nil }
    mirror.openPullRequests.remove(number)
    if let issue = ForgeIssue(json) {
      mirror.put(listed: issue)
    } else {
      if json["state"] == "open" { mirror.openPullRequests.insert(number) }
      if let absence = json["absence"].string.flatMap(Absence.init) { mirror.remove(number, because: absence) }
    }
    return number
  }

  private func readDetails() throws {
    let issues = mirror.sortedIssues.filter { !$0.hasDetails }
    for (position, issue) in issues.enumerated() {
      progress("Reading the details of issue \(position + 1) of \(issues.count)")
      try putWithDetails(issue, isThorough: false, withComments: false)
      try mirror.saveNowAndThen()
    }
  }

  @discardableResult
  private func putWithDetails(_ issue: ForgeIssue, isThorough: Bool, withComments: Bool) throws -> ForgeIssue {
    var issue = issue
    let now = api.client.forgeTime
    // Times are in whole seconds, so a second change in the same one would go unnoticed.
    issue.hasDetails = now.map { $0 > issue.updated.adding(seconds: api.kind.settlingSeconds) } ?? true
    // A count can lag behind its list. A request for each of thousands of old issues would use up the rate limit, though.
    let isOld = now.map { $0 > issue.updated.adding(seconds: 86400) } ?? false
    issue.areBlockersAssumed = issue.blockerCount == 0 && isOld && !isThorough && issue.blockers?.isEmpty != false
    issue.blockers = issue.areBlockersAssumed ? [] : try api.forge.blockers(of: issue)
    // No list of changes shows a deleted comment, or the old ones of an issue that was transferred here.
    let isOutOfStep =
      issue.commentCount != mirror.comments(on: issue.number).count
      || (api.kind.commentList == nil && issue.commentCount > 0)
    if withComments || isOutOfStep, let all = try api.comments(on: issue) {
      mirror.replaceComments(on: issue.number, with: all)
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
      url += query(since: since)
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
      let next = page.next.map { pageAfter(dates, at: address) ?? $0 }
      cursor.nextPage = next
      if page.next == nil { advance(&cursor) }
      mirror[keyPath: path] = cursor
      try mirror.saveNowAndThen()
      url = next
    }
  }

  private func query(since: Timestamp) -> String {
    "&\(api.kind.sinceKey)=" + (since.description.prefix(19) + "Z").percentEncoded
  }

  /// GitHub's pages of comments stop at 30,000, so a list in the order of change goes on from its last date instead.
  private func pageAfter(_ dates: [Timestamp], at address: String) -> String? {
    guard let list = api.kind.commentList, address.contains("sort=updated"), let last = dates.last, dates.first != last,
      dates == dates.sorted()
    else { return nil }
    return api.firstPageURL(of: api.url(list)) + query(since: last)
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
