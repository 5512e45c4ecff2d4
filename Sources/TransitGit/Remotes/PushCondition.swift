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
  func apply(to git: GitCommand, in repository: Repository) throws -> GitCommand {
    let hook = repository.layout.commonDirectory + "/transit/hooks/pre-push"
    let script = """
      #!/bin/sh
      grep -qwF -e "$TRANSIT_REF" "$GIT_TRACE_PACKET"
      [ $? = "$TRANSIT_STATUS" ] || { echo '\(Self.refusal)' >&2; exit 1; }

      """
    if try Files.read(hook) != Array(script.utf8) || access(hook, X_OK) != 0 {
      try Files.createFolder(hook.parentPath)
      try Files.replace(hook, with: Array(script.utf8), via: "\(hook).\(UInt64.random(in: .min ... .max))")
      chmod(hook, 0o755)
    }
    return git.configuring([("core.hooksPath", hook.parentPath)]).setting([
      "TRANSIT_REF": "\(tip?.description ?? "") refs/heads/\(branch)".drop { $0 == " " }.description,
      "TRANSIT_STATUS": tip == nil ? "1" : "0",
    ])
  }

  /// Whether git would run a hook from there, and none that the user has configured.
  package static func canBeChecked(in repository: Repository) throws -> Bool {
    try repository.config.subsections(of: "hook", setting: "command").isEmpty
  }
}
