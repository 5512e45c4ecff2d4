import TransitGit

/// Where a branch's commits come from and go to, as `git pull` and `git push` would choose.
struct Route {
  /// The branch that a push updates. Others push there too, so it is also fetched.
  let target: RemoteBranch
  /// The branch that `git pull` reads, where that is this branch in another place, as it is for a fork.
  let upstream: RemoteBranch?
  /// The ref that `git push` would update, where that is no branch, as Gerrit's `refs/for/main` is not.
  let foreignTarget: String?

  /// Nil if the repository has no remote.
  init?(ofBranch checkedOut: String?, in store: StoreRepository) throws {
    let branch = checkedOut ?? "HEAD"
    let repository = try store.git
    let settings = try store.settings
    let config = try repository.config
    guard let pushRemote = try settings.pushRemote(ofBranch: branch).map(Remote.init) else { return nil }
    let ref = config.pushTarget(ofBranch: branch, on: pushRemote)
    let name = ref.removingPrefix("refs/heads/")
    target = try RemoteBranch(name ?? branch, on: pushRemote, in: repository)
    foreignTarget = name == nil ? ref : nil
    // With a push remote alone, there need not be any remote to pull from.
    let pullRemote = (try? settings.remote(ofBranch: branch)).map(Remote.init)
    // A branch that tracks another, as a feature tracks main, is the user's to bring up to date.
    let tracksItself = config.pulledRef(ofBranch: branch) == "refs/heads/" + branch
    let isElsewhere = pullRemote != pushRemote || target.name != branch
    upstream = try pullRemote.flatMap {
      tracksItself && isElsewhere ? try RemoteBranch(branch, on: $0, in: repository) : nil
    }
  }
}
