import TransitKit
import TransitSystem

/// The way in which a command is kept from writing anything but its working tree.
enum Confinement {
  case bubblewrap
  /// As a user who owns the working tree and nothing else. Only root can become that.
  case otherUser

  /// `CONFINE=user` tries the second way where the first works.
  static let available: Confinement? = {
    func succeeds(_ script: String) -> Bool {
      (try? Subprocess("sh", ["-c", script], variables: Host.variables).run().succeeded) == true
    }
    if Host.variables["CONFINE"] != "user", succeeds("bwrap --ro-bind / / --unshare-net true") { return .bubblewrap }
    return succeeds("setpriv --reuid=nobody true") ? .otherUser : nil
  }()
}

extension Sandbox {
  /// Adds the command `confined COMMAND…`, for the root of a working tree.
  func allowConfinement() throws {
    let home = try folder("")
    guard Confinement.available == .otherUser else {
      return try home.script(
        "bin/confined",
        """
        exec bwrap --ro-bind / / --dev-bind /dev /dev --ro-bind "$HOME" "$HOME" --bind "$PWD" "$PWD" \\
          --ro-bind "$PWD/.git" "$PWD/.git" --unshare-net --die-with-parent "$@"
        """)
    }
    try home.sh(
      "chmod 755 . && rm bin/transit && cp \(Self.harness) bin/transit && git config --global safe.directory '*'")
    try home.script(
      "bin/confined",
      """
      find . -path ./.git -prune -o -exec chown -h nobody {} + 2>/dev/null
      exec setpriv --reuid=nobody "$@"
      """)
  }
}

extension Clone {
  /// Runs a script in which only the working tree can be written to.
  func confined(_ script: String) throws -> Subprocess.Result { try attempt("confined sh -ec " + script.singleQuoted) }

  /// The same for one that must succeed.
  @discardableResult
  func confinedOutput(_ script: String) throws -> String { try sh("confined sh -ec " + script.singleQuoted) }

  /// The texts of a task's comments, oldest first.
  func notes(on number: Int) throws -> [String] {
    try store.read { try $0.detail(of: .task(number)).comments.map(\.text) }
  }
}
