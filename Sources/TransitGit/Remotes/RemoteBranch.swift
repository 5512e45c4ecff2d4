import TransitSystem

/// A branch of a remote, as this clone knows it.
///
/// `git push --force-with-lease` takes the remote-tracking ref for what the user has seen. So Transit fetches into a
/// ref of its own, and moves the remote-tracking ref only to a commit that the local branch holds.
package struct RemoteBranch {
  package let remote: Remote
  package let name: String
  /// Where Transit's fetches put it.
  package let fetchedRef: String
  /// Where the user's fetches put it; nil if the remote is a bare URL.
  package let trackingRef: String?
  private let repository: Repository

  package static let namespace = "refs/transit/remotes/"

  package init(_ name: String, on remote: Remote, in repository: Repository) throws {
    let config = try repository.config
    self.remote = remote
    self.name = name
    self.repository = repository
    trackingRef = config.trackingRef(of: name, on: remote)
    // A URL can hold a password, and characters that a ref cannot.
    let folder = trackingRef == nil ? try Self.digest(of: config.fetchURL(of: remote)) : remote.name
    fetchedRef = Self.namespace + folder + "/" + name
  }

  /// What to call it in a message: `origin/main`.
  package var title: String { trackingRef == nil ? "\(name) of \(remote.title)" : "\(remote.name)/\(name)" }

  /// Its tip as of the latest fetch or push, whether that was Transit's or the user's.
  package func tip() throws -> ObjectID? {
    let tracked = try trackedTip()
    guard let fetched = try repository.objects.resolve(fetchedRef), fetched != tracked else { return tracked }
    let note = Files.firstLine(of: try noteFile)
    if let note, ObjectID(note) == tracked { return fetched }
    guard let tracked, let trackingRef else { return note == nil ? fetched : nil }
    guard try repository.isAncestor(tracked, of: fetched) else { return tracked }
    guard let note else { return fetched }
    // A process that has only caught up with a part of what was fetched knows nothing newer. One that moved back saw a rewind.
    let before =
      try repository.reflog(of: trackingRef).first { $0.commit != tracked }?.commit
      ?? repository.valueBeforeReflog(of: trackingRef) ?? repository.commit(withID: note)
    return try before.map { try repository.isAncestor($0, of: tracked) } ?? true ? fetched : tracked
  }

  /// Notes that a local branch holds a commit which the remote's branch is at.
  package func follow(_ commit: ObjectID) throws {
    let old = try trackedTip()
    // Another process of this clone may have got further since.
    if old != commit, let known = try tip(), known != commit, try repository.isAncestor(commit, of: known),
      try old.map({ try repository.isAncestor(commit, of: $0) }) ?? (trackingRef == nil)
    {
      return
    }
    if let trackingRef, old != commit {
      // If the user's git has moved it meanwhile, theirs stands.
      guard try repository.updateRef(trackingRef, from: old, to: commit, reason: "transit: follow") else { return }
    }
    if trackingRef == nil { try repository.setRef(fetchedRef, to: commit, reason: "transit: follow") }
  }

  /// Remembers that this clone created the branch, at a commit, for a pull request.
  package func noteOpening(at commit: ObjectID) throws { try write(commit.description, to: noteFile + ".opened") }

  /// Whether a tip of the branch descends from the commit at which this clone created it.
  package func wasOpenedHere(under tip: ObjectID) throws -> Bool {
    guard let start = try Files.firstLine(of: noteFile + ".opened").flatMap(repository.commit(withID:)) else {
      return false
    }
    return try repository.isAncestor(start, of: tip)
  }

  /// Forgets a branch that the remote no longer has.
  func forget() throws {
    if try repository.objects.resolve(fetchedRef) != nil { try repository.deleteRefs([fetchedRef]) }
    try Files.remove(noteFile + ".opened")
  }

  func trackedTip() throws -> ObjectID? { try trackingRef.flatMap(repository.objects.resolve) }

  /// Remembers where the remote-tracking ref was at a fetch. While it is there, what was fetched is the fresher one.
  func noteFetch(whileTrackedAt tracked: ObjectID?) throws {
    try write(tracked?.description ?? "none", to: noteFile)
  }

  private func write(_ note: String, to file: String) throws {
    guard Files.firstLine(of: file) != note else { return }
    try Files.createFolder(file.parentPath)
    try Files.replace(file, with: Array(note.utf8), via: "\(file).\(UInt64.random(in: .min ... .max))")
  }

  private var noteFile: String {
    get throws { try repository.layout.commonDirectory + "/transit/fetches/" + Self.digest(of: fetchedRef) }
  }

  private static func digest(of text: String) throws -> String {
    String(try ObjectID(of: .blob, Array(text.utf8)).description.prefix(16))
  }
}

extension Repository {
  /// The local branches, and the freshest tip of each remote branch under its remote-tracking name. Newest first.
  package func branchTips() throws -> [Ref] {
    let prefixes = ["refs/heads/", "refs/remotes/", RemoteBranch.namespace]
    let all = try refs(under: prefixes, newestFirst: true)
    var freshest: [String: ObjectID?] = [:]
    var names: [String: String] = [:]
    for remote in try config.remotes {
      let folder = RemoteBranch.namespace + remote + "/"
      for ref in all where ref.name.hasPrefix(folder) {
        let branch = try RemoteBranch(String(ref.name.dropFirst(folder.count)), on: Remote(remote), in: self)
        guard let trackingRef = branch.trackingRef else { continue }
        names[ref.name] = trackingRef
        freshest[trackingRef] = try branch.tip()
      }
    }
    var seen: Set<String> = []
    return all.compactMap { ref in
      let name = names[ref.name] ?? ref.name
      let isFreshest = freshest[name].map { $0 == ref.id } ?? !name.hasPrefix(RemoteBranch.namespace)
      return isFreshest && seen.insert(name).inserted ? Ref(name: name, id: ref.id) : nil
    }
  }
}
