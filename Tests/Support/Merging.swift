import TransitKit

/// A way to bring the remote's main into a clone.
struct Merging: Sendable, CustomStringConvertible {
  let command: String
  /// Whether git can run Transit to merge a file, as it cannot in a fresh clone or on a forge.
  let hasDriver: Bool

  /// Transit's sync, and each of git's ways with and without the driver.
  static let ways =
    [Merging(command: "transit sync", hasDriver: true)]
    + [
      "git pull -q --no-rebase --no-edit", "git pull -q --rebase", "git merge -q --squash origin/main",
      "git cherry-pick ..origin/main",
    ].flatMap { command in [true, false].map { Merging(command: command, hasDriver: $0) } }

  var description: String { command + (hasDriver ? "" : ", with no driver") }
}

extension Clone {
  /// Fetches, and then merges in one of the ways.
  func bringInRemote(by way: Merging) throws {
    try sh("git fetch -q && transit init")
    try merge(with: way.command, hasDriver: way.hasDriver)
  }

  /// Runs a git command, settles any conflict as a user would, commits the result, and says how many conflicts there were.
  @discardableResult
  func merge(with command: String, hasDriver: Bool) throws -> Int {
    // Transit registers its driver whenever it writes.
    let withoutDriver = """
      git() {
        for name in transit transit-2 transit-3; do command git config --remove-section merge.$name 2>/dev/null; done
        command git "$@"
      }
      """
    // Git sees no conflict where it takes a new task for a rename. Transit does.
    let strays = """
      if transit list --all 2>&1 >/dev/null | grep -q 'an edit of another record'; then
        echo settled && transit resolve >&2 && git commit -qm Resolve
      fi
      """
    let script = """
      \(hasDriver ? "" : withoutDriver)
      settle() {
        if [ -n "$(git ls-files -u)" ]; then echo settled && transit resolve >&2 || exit
        elif [ ! -e .git/CHERRY_PICK_HEAD ]; then exit 1; fi
      }
      \(command) >&2 || settle
      for try in $(seq 200); do
        if [ -d .git/rebase-merge ]; then git rebase --continue >&2 || settle
        elif [ ! -e .git/CHERRY_PICK_HEAD ]; then break
        elif git diff --cached --quiet; then git cherry-pick --skip >&2 || settle
        else git cherry-pick --continue >&2 || settle; fi
      done
      if [ -e .git/MERGE_HEAD ] || ! git diff --cached --quiet; then git commit -q --no-edit || exit; fi
      \(hasDriver ? "" : "transit init >&2\n" + strays)
      """
    return try sh(script).lines.count { $0 == "settled" }
  }
}
