import Testing
import TransitKit
import TransitSystem

/// The two kinds of store, for tests that must hold on both.
enum KindOfStore: CaseIterable, Sendable { case branch, shared }

extension Sandbox {
  /// A clone whose remote has so many tasks, all ready and offered in the order of their numbers.
  func readyWork(_ count: Int, in kind: KindOfStore) throws -> Clone {
    let clone = kind == .shared ? try sharedBoard() : try published()
    let missing = try count - clone.tasks.count
    if missing > 0 { try clone.addTasks(missing) }
    try clone.store.write { for number in 1...count { try $0.move(.task(number), to: .readyForImplementation) } }
    try clone.store.sync()
    return clone.quiet
  }
}

extension Clone {
  /// The number of the task that `next --claim` wins; nil if there is none.
  func claimNext(_ options: String = "") throws -> Int? {
    try JSON(parsing: sh("transit --json next --claim " + options).bytes)["displayId"].integer
  }

  /// The entry of `transit claims` for a task; null if it has none.
  func claim(on number: Int) throws -> JSON {
    try JSON(parsing: sh("transit --json claims").bytes).array?.first { $0["displayId"].integer == number } ?? .null
  }

  /// The clone with its clock at a number of minutes into 2030.
  func atMinute(_ minutes: Int) -> Clone { at(minutes * 60) }

  /// Makes the remote unreachable for as long as a closure runs.
  func withoutRemote<Value>(_ body: () throws -> Value) throws -> Value {
    let remote = sandbox.remote.path
    try sh("mv \(remote) \(remote).away")
    let result = Result { try body() }
    try sh("mv \(remote).away \(remote)")
    return try result.get()
  }
}

/// What can be wrong with a remote.
enum RemoteFault: CaseIterable, Sendable {
  case unreachable, refusesPushes, refusesClaimRefs
  /// A push arrives, and the connection ends before the remote says so.
  case losesAnswers
}

extension Sandbox {
  /// The claims at the remote, read with git alone.
  func remoteClaims() throws -> [JSON] {
    try remote.sh("git for-each-ref --format='%(contents)' refs/transit/claims").lines.filter {
      $0.contains("\"holder\"")
    }
    .map { try JSON(parsing: $0.bytes) }
  }

  func withRemote<Value>(that fault: RemoteFault?, _ body: () throws -> Value) throws -> Value {
    let hook: (name: String, script: String)
    switch fault {
    case nil: return try body()
    case .unreachable: return try folder("").withoutRemote(body)
    case .refusesPushes: hook = ("pre-receive", "echo read-only; exit 1")
    case .refusesClaimRefs: hook = ("update", "case $1 in refs/heads/*) ;; *) exit 1 ;; esac")
    case .losesAnswers: hook = ("reference-transaction", "[ $1 != committed ] || kill -9 $PPID")
    }
    try remote.script("hooks/" + hook.name, hook.script)
    let result = Result { try body() }
    try Files.remove(remote.path + "/hooks/" + hook.name)
    return try result.get()
  }
}
