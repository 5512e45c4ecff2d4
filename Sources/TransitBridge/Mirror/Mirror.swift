import TransitCore
import TransitSystem

/// The clone's copy of a repository's issues and comments, in the git directory.
///
/// A sync asks the forge only for what changed, and still merges against every issue. So it is right on any branch,
/// and after any merge or reset. The file is a cache: without it, everything is read again.
final class Mirror {
  /// How far a list has been read.
  struct Cursor {
    /// Everything that changed before this is in the mirror.
    var since: Timestamp?
    var etag: String?
    /// The next page of a reading that was cut short.
    var nextPage: String?
    /// When that reading began, by the forge's clock.
    var started: Timestamp?
    /// The latest change that has been seen.
    var latest: Timestamp?
  }

  private static let version = 2

  private(set) var issues: [Int: ForgeIssue] = [:]
  private(set) var absences: [Int: Absence] = [:]
  private var comments: [Int: [Int: ForgeComment]] = [:]
  var openPullRequests: Set<Int> = []
  /// By how much the forge's count of open issues was off when they were last all read.
  var countError = 0
  /// How many more comments the forge last counted than are here, as it does for those on pull requests.
  var commentSurplus = 0
  var issueCursor = Cursor()
  var commentCursor = Cursor()
  /// While the open issues are being counted again: how far that has come, and those that it has not met.
  var auditCursor = Cursor()
  var unaudited: Set<Int>?
  private(set) var catalog = Catalog()
  /// When the bridge last created things, for a forge that limits that.
  var creations: [Timestamp] = []
  /// The issues whose comments this run has listed whole, so that one which is not here has been deleted.
  private(set) var recounted: Set<Int> = []
  /// The issues that this run found to be newly absent or locked.
  private(set) var discoveries: Set<Int> = []

  private let path: String
  private let identity: String
  private var savedAt = Waiting.uptime

  init(at path: String, identity: String) throws {
    self.path = path
    self.identity = identity
    guard let bytes = try Files.read(path), let json = try? JSON(parsing: bytes),
      json["version"].integer == Self.version, json["identity"].string == identity
    else { return }
    for issue in json["issues"].elements.compactMap(ForgeIssue.init) { issues[issue.number] = issue }
    for comment in json["comments"].elements.compactMap(ForgeComment.init) { put(comment) }
    for member in json["absences"].members {
      if let number = Int(member.key) { absences[number] = member.value.string.flatMap(Absence.init) }
    }
    openPullRequests = Set(json["openPullRequests"].elements.compactMap(\.integer))
    countError = json["countError"].integer ?? 0
    commentSurplus = json["commentSurplus"].integer ?? 0
    issueCursor = Cursor(json["issueCursor"])
    commentCursor = Cursor(json["commentCursor"])
    auditCursor = Cursor(json["auditCursor"])
    unaudited = json["unaudited"].array.map { Set($0.compactMap(\.integer)) }
    catalog = Catalog(json["catalog"])
    creations = json["creations"].elements.compactMap(\.timestamp)
  }

  /// The issues, oldest first.
  var sortedIssues: [ForgeIssue] { issues.values.sorted { $0.number < $1.number } }
  var commentCount: Int { comments.values.reduce(0) { $0 + $1.count } }
  var openCount: Int { issues.values.count(where: \.isOpen) + openPullRequests.count }

  func comments(on number: Int) -> [ForgeComment] { (comments[number] ?? [:]).values.sorted { $0.id < $1.id } }

  func put(_ comment: ForgeComment) { comments[comment.issue, default: [:]][comment.id] = comment }

  func remove(_ comment: ForgeComment) { comments[comment.issue]?[comment.id] = nil }

  func replaceComments(on number: Int, with all: [ForgeComment]) {
    comments[number] = [:]
    all.forEach(put)
    recounted.insert(number)
  }

  /// Gives every issue today's names.
  func take(_ new: Catalog) {
    catalog = new
    issues = issues.mapValues(new.renaming)
  }

  func put(_ issue: ForgeIssue) {
    if issue.isLocked, issues[issue.number]?.isLocked == false { discoveries.insert(issue.number) }
    issues[issue.number] = issue
    absences[issue.number] = nil
  }

  /// Takes an issue from a list, which has no details and may be behind what was read of the issue itself.
  func put(listed issue: ForgeIssue) {
    var issue = issue
    if let known = issues[issue.number] {
      guard known.updated <= issue.updated else { return }
      issue.blockers = known.blockers
      issue.areBlockersAssumed = known.areBlockersAssumed
      issue.hasDetails =
        known.hasDetails && known.updated == issue.updated && known.blockerCount == issue.blockerCount
        && known.commentCount == issue.commentCount
    }
    put(issue)
  }

  func remove(_ number: Int, because absence: Absence) {
    if absences.updateValue(absence, forKey: number) == nil { discoveries.insert(number) }
    issues[number] = nil
    comments[number] = nil
  }

  /// Has every list and detail read again.
  func forgetProgress() {
    issueCursor = Cursor()
    commentCursor = Cursor()
    absences = [:]
    comments = [:]
    for number in issues.keys { issues[number]?.hasDetails = false }
  }

  /// Saves often enough that a kill loses little, and seldom enough that a large mirror costs little.
  func saveNowAndThen() throws {
    if Waiting.uptime - savedAt > .seconds(2) { try save() }
  }

  func save() throws {
    let json: JSON = [
      "version": JSON(Self.version), "identity": JSON(identity), "issueCursor": issueCursor.json,
      "commentCursor": commentCursor.json, "countError": JSON(countError), "commentSurplus": JSON(commentSurplus),
      "auditCursor": auditCursor.json, "unaudited": unaudited.map { .array($0.map { JSON($0) }) } ?? .null,
      "catalog": catalog.json,
      "creations": .array(creations.map { JSON($0) }),
      "openPullRequests": .array(openPullRequests.sorted().map { JSON($0) }),
      "absences": .object(JSONObject(absences.map { JSONObject.Member(String($0.key), JSON($0.value.rawValue)) })),
      "issues": .array(sortedIssues.map(\.json)), "comments": .array(comments.values.flatMap(\.values).map(\.json)),
    ]
    try Files.createFolder(path.parentPath)
    try Files.replace(path, with: json.line(), via: path + ".new")
    savedAt = Waiting.uptime
  }
}

extension Mirror.Cursor {
  fileprivate init(_ json: JSON) {
    self.init(
      since: json["since"].timestamp, etag: json["etag"].string, nextPage: json["nextPage"].string,
      started: json["started"].timestamp, latest: json["latest"].timestamp)
  }

  fileprivate var json: JSON {
    [
      "since": JSON(since), "etag": JSON(etag), "nextPage": JSON(nextPage), "started": JSON(started),
      "latest": JSON(latest),
    ]
  }
}
