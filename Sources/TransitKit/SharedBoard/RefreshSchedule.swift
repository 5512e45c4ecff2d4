import TransitCore
import TransitSystem

/// The settings that say when to refresh. Asking git for them would take as long as a read, so they are kept.
struct RefreshSchedule {
  /// Whether there is a remote, and commands may contact it.
  let isOn: Bool
  let seconds: Int

  /// A change to a file that the configuration only includes shows after this long.
  private static let secondsKept = 60

  init(of store: StoreRepository, state: RefreshState) throws {
    let now = store.surroundings.now()
    let mark = "\(Self.fingerprint(ofConfigurationIn: store)):\(now.seconds / Int64(Self.secondsKept))"
    if let words = state["schedule"]?.pieces(separatedBy: " "), words.count == 3, words[0] == mark,
      let kept = Int(words[2])
    {
      isOn = words[1] == "true"
      seconds = kept
      return
    }
    isOn = try store.settings.syncs && !store.git.config.remotes.isEmpty
    seconds = try store.settings.refreshSeconds
    state["schedule"] = "\(mark) \(isOn) \(seconds)"
  }

  func isDue(since attempt: Timestamp?, at now: Timestamp) -> Bool {
    attempt.map { now < $0 || now.seconds - $0.seconds >= seconds } ?? true
  }

  /// Ten minutes are long, unless the user asked for still longer waits.
  func isStale(since refresh: Timestamp?, at now: Timestamp) -> Bool {
    refresh.map { now.seconds - $0.seconds > max(600, seconds) } ?? false
  }

  private static func fingerprint(ofConfigurationIn store: StoreRepository) -> UInt64 {
    let variables = store.surroundings.variables
    let home = variables["HOME"] ?? ""
    let host = store.location.host
    let files = [
      host.map { $0.commonDirectory + "/config" }, host.map { $0.gitDirectory + "/config.worktree" },
      home + "/.gitconfig",
      (variables["XDG_CONFIG_HOME"] ?? home + "/.config") + "/git/config", variables["GIT_CONFIG_GLOBAL"],
    ]
    var fingerprint = Fingerprint()
    for case let path? in files { fingerprint.add(Files.status(path, followingLinks: true)?.stamp ?? 0) }
    for (name, value) in variables.filter({ $0.key.hasPrefix("GIT_CONFIG") }).sorted(by: <) {
      fingerprint.add(name + value)
    }
    return fingerprint.value
  }
}
