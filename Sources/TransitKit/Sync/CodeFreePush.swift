import TransitCore
import TransitGit

/// Pushes a branch's outgoing commits, provided that they hold only tasks.
struct CodeFreePush {
  enum Outcome {
    /// With the number of commits that were new to the remote branch.
    case pushed(Int)
    case lostRace(String)
    /// The tasks are the same on both sides, and what is unpushed is code.
    case onlyCodeIsLeft
  }

  let repository: Repository
  /// The checked-out branch.
  let branch: String
  let route: Route
  let transport: Transport
  /// Another branch to publish on, for a pull request.
  let destination: String?

  private var target: RemoteBranch { route.target }
  private var remote: String { target.remote.title }
  private var branchName: String { destination ?? target.name }
  private var isProposal: Bool { branchName != target.name }

  /// Publishes the commits that `head` has and the remote branch's `tip` lacks.
  func publish(_ head: ObjectID, onto tip: ObjectID) throws -> Outcome {
    guard head != tip else { return .pushed(0) }
    let objects = try repository.objects
    guard try repository.holdsNoCode(head, beyond: tip) else {
      if try Snapshot(of: head, in: objects).store == Snapshot(of: tip, in: objects).store { return .onlyCodeIsLeft }
      throw leftToGit("Your unpushed commits hold code as well as tasks, and Transit never publishes code.")
    }
    if let ref = route.foreignTarget, !isProposal {
      throw leftToGit("Your git configuration sends \(branch) to \(ref.printable), which is not a branch.")
    }

    let config = try repository.config
    var count = 0
    var codeRefusal: TransitError?
    for place in try transport.pushDestinations() {
      let isFetched = config.fetchURL(of: place.remote) == config.fetchURL(of: target.remote)
      // A push URL can lead to another repository, which may lack code that this one has.
      guard let theirs = isFetched || place.isDisabled ? tip : try place.fetch(target.name),
        try theirs == tip || repository.holdsNoCode(head, beyond: theirs)
      else {
        codeRefusal = leftToGit("\(remote) pushes to \(place.remote.title), which lacks some of this branch's code.")
        continue
      }
      let outcome = try push(head, over: theirs, through: place)
      guard case .pushed(let pushed) = outcome else { return outcome }
      count = max(count, pushed)
      if !isFetched, try transport.fetch(branchName) == head { try transport.branch(branchName).follow(head) }
    }
    if let codeRefusal { throw codeRefusal }
    return .pushed(count)
  }

  private func push(_ head: ObjectID, over tip: ObjectID, through place: Transport) throws -> Outcome {
    let known = isProposal && !place.isDisabled ? try place.fetch(branchName) : nil
    if let known { try refuseToCarryCode(in: head, onto: place.branch(branchName), at: known) }
    let outcome = try place.push(head, to: branchName)
    if case .lostRace(let reason) = outcome {
      guard isProposal else { return .lostRace(reason) }
      throw TransitError(
        .syncFailed,
        "\(remote)/\(branchName) has commits that this branch does not have. Name a new branch for them.")
    }
    if isProposal { try Publications(in: repository).noteProposal(head, onBranch: branchName) }
    if isProposal, known == nil { try place.branch(branchName).noteOpening(at: head) }
    // Git moves no remote-tracking ref for a push to a URL, or in a clone that follows only some branches.
    try place.branch(branchName).follow(head)
    guard outcome == .accepted else { return .pushed(0) }
    let new = try repository.commits(in: head, notIn: [tip] + (known.map { [$0] } ?? []))
    return .pushed(new.isEmpty ? try repository.commits(in: head, notIn: [tip]).count : new.count)
  }

  /// The destination can be any branch, such as a release. Only one that this clone opened may follow its base's code.
  private func refuseToCarryCode(in head: ObjectID, onto destination: RemoteBranch, at tip: ObjectID) throws {
    guard try repository.isAncestor(tip, of: head), try !repository.holdsNoCode(head, beyond: tip),
      try !destination.wasOpenedHere(under: tip)
    else { return }
    throw TransitError(
      .needsGit,
      "\(destination.title) exists, and publishing there would give it code from \(branch), which Transit never does. "
        + "Name a new branch for the task commits.")
  }

  private func leftToGit(_ cause: String) -> TransitError {
    let refspec = isProposal ? "HEAD:\(branchName)" : branch
    return TransitError(.needsGit, advising: "\(cause) When it is ready, \(git: "push", remote, refspec)")
  }
}

extension Repository {
  /// Simpler tests miss code inside a merge, or code that was added and then reverted.
  func holdsNoCode(_ head: ObjectID, beyond tip: ObjectID) throws -> Bool {
    guard try Snapshot(of: head, in: objects).code == Snapshot(of: tip, in: objects).code else { return false }
    return try objects.holdOnlyTasks(commits(in: head, notIn: [tip]))
  }
}
