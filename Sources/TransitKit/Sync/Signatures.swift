import TransitCore
import TransitGit

extension Repository {
  /// Refuses a commit that `git merge` would refuse on a branch, for its signature.
  func refuseIfUnsigned(_ commit: ObjectID, named name: String, onBranch branch: String?) throws {
    guard try config.verifiesSignatures(onBranch: branch ?? ""), let fault = try signatureFault(of: commit) else {
      return
    }
    throw TransitError(
      .needsGit,
      advising: "Your git configuration asks for a good signature on what is merged (merge.verifySignatures), and "
        + "\(name.printable) at \(commit.short) has none: \(fault.sentence) "
        + "If you trust it, \(git: "merge", "--no-verify-signatures", commit.short)")
  }
}
