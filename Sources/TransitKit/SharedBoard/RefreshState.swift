import TransitCore
import TransitGit
import TransitSystem

/// What a clone's commands and its background process leave for each other. Losing any of it costs one refresh.
struct RefreshState {
  private let folder: String

  init(of layout: RepositoryLayout) { folder = layout.sharedFolder + "/refresh" }

  /// Held by whichever process is exchanging the board with the remote.
  var lockFile: String { folder + "/lock" }

  /// Whether a write has been made since the last exchange began.
  var isWanted: Bool {
    get { Files.exists(folder + "/wanted") }
    nonmutating set { self["wanted"] = newValue ? "" : nil }
  }

  /// Whether all such writes are claims, which other clones know of without the board.
  var isWantedOnlyForClaims: Bool { self["wanted"] == "claims" }

  func noteWrite(isClaim: Bool) { self["wanted"] = isClaim && (!isWanted || isWantedOnlyForClaims) ? "claims" : "" }

  /// How many exchanges have set out to publish a write since one last succeeded.
  var unfinishedTries: Int {
    get { self["tries"].flatMap { Int($0) } ?? 0 }
    nonmutating set { self["tries"] = newValue > 0 ? String(newValue) : nil }
  }

  /// Notes that an exchange is about to publish every write so far. They stay owed until it has succeeded.
  func beginPublishing() {
    if isWanted {
      unfinishedTries = 1
    } else if unfinishedTries > 0 {
      unfinishedTries += 1
    }
    isWanted = false
  }

  /// The address of the remote that ``SharedBoard/seenRef`` speaks of.
  var seenAt: String? {
    get { self["seen-at"]?.nonEmpty }
    nonmutating set { self["seen-at"] = newValue }
  }

  /// The address of the `upstream` remote that has been asked for a board.
  var askedUpstream: String? {
    get { self["asked"] }
    nonmutating set { self["asked"] = newValue }
  }

  /// When an exchange was last begun.
  var lastAttempt: Timestamp? {
    get { self["attempt"].flatMap { Timestamp($0) } }
    nonmutating set { self["attempt"] = newValue?.description }
  }

  /// When a claim last lost a race, or a publisher in the background several in a row.
  var lastCrowd: Timestamp? {
    get { self["crowd"].flatMap { Timestamp($0) } }
    nonmutating set { self["crowd"] = newValue?.description }
  }

  func isCrowded(at now: Timestamp) -> Bool { lastCrowd.map { ($0...$0.adding(seconds: 60)).contains(now) } ?? false }

  /// When the board was last known to have all that the remote had.
  var lastRefresh: Timestamp? {
    get { self["refreshed"].flatMap { Timestamp($0) } }
    nonmutating set { self["refreshed"] = newValue?.description }
  }

  /// When a read last waited for a refresh in vain.
  var lastVainWait: Timestamp? {
    get { self["waited"].flatMap { Timestamp($0) } }
    nonmutating set { self["waited"] = newValue?.description }
  }

  func noteRefresh(at time: Timestamp) {
    lastAttempt = time
    lastRefresh = time
  }

  /// Why the last exchange failed.
  var failure: TransitError? {
    get {
      guard let json = try? self["failure"].map({ try JSON(parsing: $0.bytes) }), let code = json["code"].string else {
        return nil
      }
      return TransitError(TransitError.Code(rawValue: code), advising: Message(json: json["message"]))
    }
    nonmutating set {
      let text = newValue.map {
        JSON.object(["code": .string($0.code.rawValue), "message": $0.message.json]).compactText
      }
      // Writing it again would hide it for a moment from a command that runs meanwhile.
      if self["failure"] != text { self["failure"] = text }
      if newValue == nil { self["told-failure"] = nil }
    }
  }

  /// Whether the user has yet to hear something. Once asked, they count as having heard it.
  func isNews(_ text: String, about topic: String) -> Bool {
    // Two reports of one trouble start alike, and then differ in git's details.
    let mark = text.prefix(30).description.printable
    guard self["told-" + topic] != mark else { return false }
    self["told-" + topic] = mark
    return true
  }

  /// A move of the store, to a shared board or back.
  enum Move: String, CaseIterable {
    case sharing, unsharing

    var advice: Message {
      self == .sharing
        ? "The move to a shared board has not been finished. To finish it, \(step: .share)"
        : "The move back from the shared board has not been finished. To finish it, \(step: .unshare)"
    }
  }

  /// The move that has begun in this clone and not ended.
  var move: Move? {
    get { Move.allCases.first { Files.exists(folder + "/" + $0.rawValue) } }
    nonmutating set { for move in Move.allCases { self[move.rawValue] = move == newValue ? String(getpid()) : nil } }
  }

  /// The same, unless it is this process that began it.
  var othersMove: Move? { move.flatMap { self[$0.rawValue] == String(getpid()) ? nil : $0 } }

  /// Why the board takes no more changes.
  var unsharedError: TransitError {
    let advice: Message =
      move == .unsharing
      ? Move.unsharing.advice
      : "On the default branch, \(git: "pull"). A sync then takes over what this clone had not published. "
        + "If the remote does not have them there, whoever moved them has yet to push. To bring them there yourself, \(step: .unshare)"
    return TransitError(
      .needsGit,
      advising:
        "The tasks have moved from the shared board back beside the code, so the board takes no more changes. \(advice)"
    )
  }

  /// Whether these very ref files are known to lead to no board.
  func hasPassedOver(_ traces: RefTraces) -> Bool { self["passed"] == Self.mark(of: traces) }

  func passOver(_ traces: RefTraces) { self["passed"] = Self.mark(of: traces) }

  private static func mark(of traces: RefTraces) -> String {
    traces.files.map { String($0.status.stamp, radix: 16) }.joined(separator: " ")
  }

  subscript(name: String) -> String? {
    get { Files.firstLine(of: folder + "/" + name) }
    nonmutating set {
      let path = folder + "/" + name
      // Removing it first spares the flush that ext4 makes when a file is overwritten.
      try? Files.remove(path)
      guard let newValue else { return }
      try? Files.createFolder(folder)
      try? Files.write(newValue.bytes, to: path)
    }
  }
}

extension RefreshState {
  private var waitingFile: String { lockFile + "-waiting" }

  /// Whether a command waits for its turn to sync.
  var isAwaited: Bool { Files.exists(waitingFile) }

  /// Waits for a random part of some time, or until a command is waiting.
  func standBack(for longest: Duration, while isPatient: () -> Bool = { true }) throws {
    let end = Waiting.uptime + longest * Double.random(in: 0.25...1)
    while Waiting.uptime < end, !isAwaited, isPatient() { try Waiting.sleep(.milliseconds(50)) }
  }

  /// Takes the lock under which one process at a time syncs the board; nil if another keeps it for too long.
  func waitForTurn(patience: Duration) throws -> FileLock? {
    if let turn = try FileLock(lockFile, patience: .zero) { return turn }
    try Files.write([], to: waitingFile)
    defer { try? Files.remove(waitingFile) }
    return try FileLock(lockFile, patience: patience)
  }
}

extension StoreRepository {
  var unsharedError: TransitError { get throws { RefreshState(of: try git.layout).unsharedError } }
}
