import Synchronization
import TransitKit
import TransitSystem

/// Who may use a clone's team board. It is one file in the git directory, which a running server reads again when it changes.
package final class Roster: Sendable {
  struct Content: Equatable {
    /// Where the board was last served.
    var url: String?
    var members: [Member] = []
  }

  package static let daysOfLink = 7
  private static let mostSessions = 20

  private let folder: String
  private let now: @Sendable () -> Timestamp
  private let known = Mutex<(bytes: [UInt8], content: Content)?>(nil)

  package init(of store: TaskStore) throws {
    folder = try store.teamFolder()
    now = store.options.now
  }

  private var file: String { folder + "/roster.json" }

  /// Those who have not been revoked.
  package func members() throws -> [Member] { try content().members.filter { !$0.isRevoked } }

  /// Makes a link that signs a browser in. It replaces any earlier one of that person's.
  ///
  /// - Parameters:
  ///   - guest: Who it is for.
  ///   - isViewer: Whether they may only read.
  ///   - address: The board's, if that is not where it was last served.
  package func invite(_ guest: Guest, asViewer isViewer: Bool, at address: PublicAddress?) throws -> (
    url: String, isGuess: Bool
  ) {
    let secret = Gate.secret()
    let link = Member.Link(hash: try Self.hash(secret), expires: now().adding(seconds: Self.daysOfLink * 86400))
    try enrol(guest, asViewer: isViewer) { $0.link = link }
    let origin = try address?.origin ?? content().url
    return (
      "\(origin ?? "http://\(IPAddress.loopback.host):\(WebServer.usualPort)")/join?code=\(secret)", origin == nil
    )
  }

  /// Makes a token for a script. It replaces any earlier one.
  package func issueToken(to guest: Guest, asViewer isViewer: Bool) throws -> String {
    let secret = Gate.secret()
    let hash = try Self.hash(secret)
    try enrol(guest, asViewer: isViewer) { $0.token = hash }
    return secret
  }

  /// Ends every link, session and token of someone. An address that only a sign-in proxy has let in is barred.
  package func revoke(_ name: String) throws -> Guest {
    try update { content in
      if !content.members.contains(where: { $0.isCalled(name) }), let guest = try? Guest(checking: name, email: name) {
        content.members.append(Member(guest: guest, invited: now()))
      }
      guard let index = content.members.firstIndex(where: { $0.isCalled(name) }) else {
        let suggestion = Suggestion.sentence(for: name, among: content.members.map(\.guest.name))
        throw TransitError.invalid(
          "Nobody called \(name.quoted) has been invited.\(suggestion) To see who has, run: transit invite --list")
      }
      let old = content.members[index]
      content.members[index] = Member(guest: old.guest, isRevoked: true, invited: old.invited)
      return old.guest
    }
  }

  /// Uses up a link, and returns the secret of a new session; nil if the link is not good.
  func redeem(_ code: String) throws -> String? {
    let (hash, secret) = (try Self.hash(code), Gate.secret())
    func index(in content: Content) -> Int? {
      content.members.firstIndex { $0.link.map { $0.hash == hash && $0.expires > now() } == true }
    }
    guard try index(in: content()) != nil else { return nil }
    return try update { content in
      guard let index = index(in: content) else { return nil }
      content.members[index].link = nil
      content.members[index].sessions =
        content.members[index].sessions.suffix(Self.mostSessions - 1) + [try Self.hash(secret)]
      return secret
    }
  }

  func endSession(withHash hash: String) throws {
    try update { content in
      for index in content.members.indices { content.members[index].sessions.removeAll { $0 == hash } }
    }
  }

  func noteServing(at address: PublicAddress) throws { try update { $0.url = address.origin } }

  /// A secret is 192 random bits, so a quick hash without salt is enough.
  static func hash(_ secret: String) throws -> String { try secret.bytes.contentHash }

  func content() throws -> Content {
    guard let bytes = try Files.read(file) else { return Content() }
    return try known.withLock { known in
      if let known, known.bytes == bytes { return known.content }
      guard let json = try? JSON(parsing: bytes), let members = json["members"].array else {
        throw TransitError(
          .damagedFile, "\(file.printable) is damaged, so nobody is let in. Delete it, and invite everyone again.")
      }
      let content = Content(url: json["url"].string, members: members.compactMap(Member.init(stored:)))
      known = (bytes, content)
      return content
    }
  }

  private func enrol(_ guest: Guest, asViewer isViewer: Bool, _ change: (inout Member) -> Void) throws {
    try update { content in
      let isRival = { (member: Member) in member.isCalled(guest.name) || member.isCalled(guest.email) }
      content.members.removeAll { $0.isRevoked && isRival($0) }
      if let other = content.members.first(where: {
        isRival($0) && !($0.isCalled(guest.name) && $0.isCalled(guest.email))
      }) {
        throw TransitError.invalid(
          "\(other.guest.name.printable) is invited as \(other.guest.email.printable). Two people cannot share a name or an address, so give others, or first revoke that invitation."
        )
      }
      if !content.members.contains(where: isRival) { content.members.append(Member(guest: guest, invited: now())) }
      for index in content.members.indices where isRival(content.members[index]) {
        content.members[index].isViewer = isViewer
        change(&content.members[index])
      }
    }
  }

  private func update<Value>(_ change: (inout Content) throws -> Value) throws -> Value {
    guard let lock = try FileLock(folder + "/lock", patience: .seconds(30)) else {
      throw TransitError(
        .repositoryBusy,
        "Another Transit command has been changing the invitations for 30 seconds. Let it end, and try again.")
    }
    return try lock.holding {
      try Files.makePrivate(folder)
      var new = try content()
      let value = try change(&new)
      let json: JSON = ["url": JSON(new.url), "members": .array(new.members.map(\.stored))]
      try Files.replace(file, with: json.line(.block(depth: 0)), via: file + ".new", durably: true)
      return value
    }
  }
}
