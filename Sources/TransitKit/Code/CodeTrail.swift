import TransitCore
import TransitGit
import TransitSystem

/// What ties tasks to the history of the code: their commits, files, pull requests and releases.
final class CodeTrail {
  private let code: CodeRepository
  private let repository: Repository
  private let monitor: Monitor
  private var oldNames: [String: [RecordID]]?
  private lazy var head = CommitIndex(.head, of: repository, monitor: monitor)
  private lazy var tags = repository.layout.mayHaveTags ? CommitIndex(.tags, of: repository, monitor: monitor) : nil

  init(of code: CodeRepository, monitor: Monitor) throws {
    self.code = code
    self.monitor = monitor
    repository = try code.git
  }

  /// The commits that mention a task by its number or by an old name, newest first.
  func mentions(of task: TaskRecord) throws -> [HistoryEntry] {
    try work(on: task, in: head).filter(\.isMentioning).compactMap { $0.entry?.history }.sorted { $0.date > $1.date }
  }

  func describe(_ task: TaskRecord, in background: inout TaskBackground) throws {
    let work = try work(on: task, in: head)
    let details = try details(of: work.map(\.name))
    let shown = zip(work, details).filter { $0.entry != nil || !$1.files.isEmpty }
    background.commits = shown.map { $0.entry?.history ?? $1.history }.sorted { $0.date > $1.date }
    background.files = shown.flatMap(\.1.files).sortedSet
    let fixes = try fixes(among: shown.map(\.0), in: head)
    let reverts = try fixes.map { try head.standingRevert(ofFix: $0.name) }
    if !reverts.contains(nil), let revert = reverts.first ?? nil { background.revert = try head.entry(revert)?.history }
    background.releases = try releases(of: task)
    background.issueURL = try repository.pageOfIssue(of: task)
    let carriers = try shown.reversed().flatMap { try [$0.0.name] + head.merges(bringing: $0.0.name) }
    var seen: Set<Int> = []
    let requests = try carriers.compactMap { try head.entry($0)?.pullRequest }.filter {
      seen.insert($0.number).inserted
    }
    let url = requests.isEmpty ? nil : try remoteURL()
    background.pullRequests = requests.sorted { $0.number < $1.number }.compactMap { $0.link(atRemote: url) }
  }

  /// The first tag that holds the task's latest fix, and the first that holds each copy of that. Oldest first.
  func releases(of task: TaskRecord) throws -> [String] {
    guard let tags else { return [] }
    let own = try work(on: task, in: head)
    let tagged = try work(on: task, in: tags)
    let here = try fixes(among: own, in: head)
    let fix = try here.first { try head.standingRevert(ofFix: $0.name) == nil } ?? here.first
    let names = Set(own.map(\.name))
    // A fix that is on another line is a copy, whatever else its message says.
    let elsewhere = try fixes(among: tagged.filter { !names.contains($0.name) }, in: tags).filter {
      $0.closes || fix == nil
    }
    let originals = try fix.map { try [$0.name] + head.commits(broughtBy: $0.name).filter(names.contains) } ?? []
    let copies = try zip(originals, details(of: originals)).flatMap { name, detail in
      let likeness = CommitFacts.likeness(seconds: detail.history.date.seconds, subject: detail.history.subject)
      return try tags.commits(under: CommitFacts.key(copying: name)).map(\.name)
        + tags.rows("SELECT name FROM released WHERE likeness = ?", [.integer(likeness)]) { $0.text(0) }
    }
    let candidates = [fix?.name].compactMap { $0 } + elsewhere.map(\.name) + copies.filter { !originals.contains($0) }
    let found = try candidates.compactMap { try release(of: $0, in: tags) }
    var seen: Set<String> = []
    return found.sorted { $0.rank < $1.rank }.map(\.tag).filter { seen.insert($0).inserted }
  }

  /// A tag that holds the revert of a commit too has not shipped it.
  private func release(of commit: String, in tags: CommitIndex, depth: Int = 0) throws -> (tag: String, rank: Int64)? {
    func firstTag(_ name: String) throws -> (tag: String, rank: Int64)? {
      try tags.rows("SELECT tag, rank FROM released WHERE name = ?", [.text(name)]) { ($0.text(0), $0.integer(1)) }
        .first
    }
    guard depth < 8, let first = try firstTag(commit) else { return nil }
    let reverts = try tags.reverts(of: commit).filter { try firstTag($0)?.tag == first.tag }
    guard !reverts.isEmpty else { return first }
    return try reverts.flatMap(tags.reverts(of:)).compactMap { try release(of: $0, in: tags, depth: depth + 1) }.min {
      $0.rank < $1.rank
    }
  }

  /// Those that say they close the task, or without any, all that work on it. Newest first.
  private func fixes(among work: [CommitIndex.Work], in index: CommitIndex) throws -> [CommitIndex.Work] {
    guard !work.contains(where: \.closes) else { return work.filter(\.closes) }
    let names = Set(work.map(\.name))
    let standing = try work.filter { commit in
      let parts =
        commit.entry?.isMerge == true ? try index.commits(broughtBy: commit.name).filter(names.contains) : [commit.name]
      return try parts.contains { try !index.isRevert($0) }
    }
    // A commit that is another task's too may name this one in passing.
    let own = try standing.filter { try index.tasks(namedBy: $0.name).count <= 1 }
    return own.isEmpty ? standing : own
  }

  private func work(on task: TaskRecord, in index: CommitIndex) throws -> [CommitIndex.Work] {
    try index.prepare(forOldNames: task.oldNames)
    let names = [task.number.map(task.workflow.handle)].compactMap { $0 } + task.oldNames
    return try index.work(on: names, merge: mergeOfBranch(of: task, in: index))
  }

  /// The first merge of the branch that a task was claimed on, since that claim. The name may serve other tasks before and after.
  private func mergeOfBranch(of task: TaskRecord, in index: CommitIndex) throws -> CommitIndex.Entry? {
    guard let branch = task.metadata[ClaimMark.branch] else { return nil }
    let claimed = task.stamps.time(of: .metadata(ClaimMark.branch)) ?? task.creationDate
    let merges = try index.commits(under: CommitFacts.key(ofBranch: branch)).compactMap { try index.entry($0.name) }
    let first = merges.filter { $0.history.date.seconds >= claimed.seconds }.min { $0.position < $1.position }
    return try first.flatMap { try isOwnBranch(branch, of: task) ? $0 : nil }
  }

  private func isOwnBranch(_ branch: String, of task: TaskRecord) throws -> Bool {
    try (TaskBranch.task(namedBy: branch) != nil || !repository.longLivedBranches().contains(branch))
      && code.isMeant(by: task.metadata[ClaimMark.repository])
  }

  /// Has the index know every task of a view, and returns their old names.
  @discardableResult
  private func prepare(for view: StoreView) throws -> [String: [RecordID]] {
    let names = try oldNames ?? view.files.oldNames()
    oldNames = names
    try head.prepare(forOldNames: names.keys)
    return names
  }

  /// The tasks that some commits are for, each with those commits. The latest come first.
  func tasks(behind commits: [ObjectID], in view: StoreView) throws -> [(task: TaskRecord, commits: [String])] {
    let oldNames = try prepare(for: view)
    var owners: [String: [TaskRecord]] = [:]
    var found: [RecordID: (task: TaskRecord, commits: [String])] = [:]
    func tasks(under key: String) throws -> [TaskRecord] {
      guard let merge = key.removingPrefix(CommitFacts.key(ofMerge: "")) else {
        let references =
          Workflow.current.number(in: key).map { [TaskReference.number($0)] } ?? oldNames[key].flatMap {
            $0.count == 1 ? [.id($0[0])] : nil
          } ?? []
        return try references.flatMap(view.source.tasks(fitting:)).map(\.record)
      }
      var filter = IndexFilter.all
      let branches = try head.keys(of: merge).compactMap { $0.key.removingPrefix(CommitFacts.key(ofBranch: "")) }
      guard !branches.isEmpty else { return [] }
      filter.metadata = [ClaimMark.branch: branches]
      return try view.source.summaries(filter).compactMap { try view.source.task(withID: $0.id)?.record }.filter {
        try mergeOfBranch(of: $0, in: head)?.name == merge
      }
    }
    for name in commits.map(\.description) {
      for key in try head.owners(of: name) {
        owners[key] = try owners[key] ?? tasks(under: key)
        for task in owners[key] ?? [] where found[task.id]?.commits.last != name {
          found[task.id, default: (task, [])].commits.append(name)
        }
      }
    }
    return Array(found.values)
  }

  /// The tasks behind some lines of a file, the latest first.
  func reasons(for path: String, lines: ClosedRange<Int>?, in view: StoreView) throws -> [CodeReason] {
    let ends = repository.layout.shallowEnds
    let blamed = try repository.commits(behind: path, lines: lines) { try prepare(for: view) }
    let known = try blamed.filter { commit in
      try !ends.contains(commit) || repository.readingObjects { try $0.commit(commit).parents.isEmpty }
    }
    if known.count < blamed.count { monitor.warnIfShallow(repository.layout) }
    let reasons = try tasks(behind: known, in: view).map { task, names in
      let commits = try names.map { name in
        let entry = try head.entry(name)
        let position =
          try entry?.position ?? head.merges(bringing: name).compactMap(head.entry).map(\.position).min() ?? 0
        return (history: try entry?.history ?? details(of: [name])[0].history, position: position)
      }.sorted { ($0.history.date, $0.position) > ($1.history.date, $1.position) }
      return (
        CodeReason(task.summary, commits: commits.map(\.history)),
        (commits[0].history.date, commits[0].position, task.number ?? 0)
      )
    }
    return reasons.sorted { $0.1 > $1.1 }.map(\.0)
  }

  func tasks(touching path: String, in view: StoreView) throws -> Set<RecordID> {
    guard let tip = try repository.head(), path != StorePath.root, !path.hasPrefix(StorePath.root + "/") else {
      return []
    }
    return Set(try tasks(behind: repository.commits(in: tip, touching: path), in: view).map(\.task.id))
  }

  /// A test for whether a tag is among a task's releases.
  func test(forReleaseIn tag: String, in view: StoreView) throws -> (TaskRecord) throws -> Bool {
    let all = try repository.tags()
    guard let commit = all.first(where: { $0.name == tag })?.id else {
      throw TransitError.invalid(
        "There is no tag \(tag.quoted).\(Suggestion.sentence(for: tag, among: all.map(\.name)))")
    }
    let names = Set(all.filter { $0.id == commit }.map(\.name))
    let oldNames = try view.files.oldNames().keys
    for index in [head, tags] { try index?.prepare(forOldNames: oldNames) }
    return { try self.releases(of: $0).contains(where: names.contains) }
  }

  /// Who made each commit, and the code files that it changed. A merge has none.
  private func details(of commits: [String]) throws -> [(history: HistoryEntry, files: [String])] {
    let notes = try head.remembered(commits) { name in
      guard let id = ObjectID(name) else { return [] }
      return try repository.readingObjects { objects in
        let commit = try objects.commit(id)
        let isWhole =
          commit.parents.isEmpty || (commit.parents.count == 1 && !repository.layout.shallowEnds.contains(id))
        let files = isWhole ? try objects.codeChanges(from: commit.parents.first, to: id).map(\.path) : []
        let entry = HistoryEntry(commit)
        return ([entry.author, String(entry.date.seconds), entry.subject.printable] + files).joined(separator: "\0")
          .bytes
      }
    }
    return zip(commits, notes).map { name, note in
      let parts = note.split(separator: 0, omittingEmptySubsequences: false).map { String(bytes: $0) }
      let facts = parts + ["", ""]
      return (
        HistoryEntry(commit: name, author: facts[0], date: Timestamp(seconds: Int64(facts[1]) ?? 0), subject: facts[2]),
        Array(parts.dropFirst(3))
      )
    }
  }

  /// Where pull requests are made: in a fork, that is the original. It is kept for as long as the configuration is the same.
  private func remoteURL() throws -> String? {
    let key = "remote \(Files.status(repository.layout.commonDirectory + "/config")?.stamp ?? 0)"
    let notes = try head.remembered([key]) { _ in
      let config = try repository.config
      guard let name = ["upstream", "origin"].first(where: config.remotes.contains) ?? config.remotes.first else {
        return []
      }
      let pages = [config.url(of: name), config.fetchURL(of: Remote(name))].compactMap {
        $0.flatMap(RepositoryAddress.webPage(of:))
      }
      // A name without a dot is more likely to be a short form that git rewrites.
      return (pages.first { $0.pieces(separatedBy: "/")[2].contains(".") } ?? pages.first ?? "").bytes
    }
    return String(bytes: notes[0]).nonEmpty
  }
}

extension ObjectStore {
  /// The files outside the store that differ between two commits.
  func codeChanges(from old: ObjectID?, to new: ObjectID) throws -> [TreeChange] {
    let trees = try [old, new].map { commit in
      var tree = try tree(root(of: commit))
      tree[StorePath.root] = nil
      return tree
    }
    return try changes(from: trees[0], to: trees[1])
  }
}
