import TransitSystem

/// What a push expects of a branch that it does not move. Git has no lease for that.
///
/// So a hook looks in the trace of what the remote has listed, just before anything is sent.
package struct PushCondition {
  private let branch: String
  /// Nil if the remote must lack the branch.
  private let tip: ObjectID?

  static let refusal = "another branch has changed"

  package init(branch: String, isAt tip: ObjectID?) {
    self.branch = branch
    self.tip = tip
  }

  /// What has git run that hook, and no other.
  func apply(to git: GitCommand, in repository: Repository) -> GitCommand {
    git.configuring([("core.hooksPath", Self.hook(in: repository).parentPath)]).setting([
      "TRANSIT_REF": "\(tip?.description ?? "") refs/heads/\(branch) ", "TRANSIT_STATUS": tip == nil ? "1" : "0",
    ])
  }

  /// Puts the hook in place. Says whether git will run it, and none that the user has configured.
  package static func prepare(in repository: Repository) throws -> Bool {
    guard try repository.config.subsections(of: "hook", setting: "command").isEmpty else { return false }
    let hook = hook(in: repository)
    let script = #"""
      #!/bin/sh
      [ -s "$GIT_TRACE_PACKET" ] && {
        LC_ALL=C sed 's/\\0.*//; s/$/ /' "$GIT_TRACE_PACKET" | grep -qF -e "$TRANSIT_REF"
        [ $? = "$TRANSIT_STATUS" ]
      } || { echo '\#(refusal)' >&2; exit 1; }

      """#
    let bytes = Array(script.utf8)
    if (try? Files.read(hook)) != bytes {
      do {
        try Files.createFolder(hook.parentPath)
        try Files.replace(hook, with: bytes, via: "\(hook).\(UInt64.random(in: .min ... .max))")
      } catch { return false }
      chmod(hook, 0o755)
    }
    return access(hook, X_OK) == 0
  }

  private static func hook(in repository: Repository) -> String {
    repository.layout.commonDirectory + "/transit/hooks/pre-push"
  }
}
