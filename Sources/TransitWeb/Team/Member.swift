import TransitKit

/// Someone who has been invited to a team's board. Only hashes of their secrets are kept.
package struct Member: Sendable, Equatable {
  /// A link that has not been used yet.
  struct Link: Sendable, Equatable {
    let hash: String
    let expires: Timestamp
  }

  package var guest: Guest
  package var isViewer = false
  /// A revoked member stays on the roster, so that a sign-in proxy cannot let them in either.
  package var isRevoked = false
  package let invited: Timestamp
  var link: Link?
  /// One for each browser that is signed in.
  var sessions: [String] = []
  var token: String?

  package func summary(at now: Timestamp) -> JSON {
    [
      "name": .string(guest.name), "email": .string(guest.email), "readOnly": .bool(isViewer), "invited": JSON(invited),
      "browsers": JSON(sessions.count), "hasToken": .bool(token != nil),
      "linkExpires": JSON(link.flatMap { $0.expires > now ? $0.expires : nil }),
    ]
  }

  /// Whether a name or an address is theirs.
  func isCalled(_ word: String) -> Bool {
    [guest.name, guest.email].contains { $0.lowercased() == word.trimmed.lowercased() }
  }
}

extension Member {
  var stored: JSON {
    [
      "name": .string(guest.name), "email": .string(guest.email), "readOnly": .bool(isViewer),
      "revoked": .bool(isRevoked),
      "invited": JSON(invited), "link": link.map { ["hash": .string($0.hash), "expires": JSON($0.expires)] } ?? .null,
      "sessions": JSON(sessions), "token": JSON(token),
    ]
  }

  init?(stored json: JSON) {
    func date(_ json: JSON) -> Timestamp? { json.string.flatMap { Timestamp($0) } }
    guard let name = json["name"].string, let email = json["email"].string, let invited = date(json["invited"]) else {
      return nil
    }
    self.init(
      guest: Guest(name: name, email: email), isViewer: json["readOnly"] != false, isRevoked: json["revoked"] != false,
      invited: invited)
    link = json["link"]["hash"].string.flatMap { hash in
      date(json["link"]["expires"]).map { Link(hash: hash, expires: $0) }
    }
    sessions = json["sessions"].array?.compactMap(\.string) ?? []
    token = json["token"].string
  }
}

extension Guest {
  /// Refuses what git would not keep as it is in a commit's author.
  package init(checking name: String, email: String) throws(TransitError) {
    let (name, email) = (try Limits.line(name, as: "name"), try Limits.line(email, as: "email address"))
    guard name == name.printable, !name.contains(where: "<>".contains),
      name.contains(where: { $0.isLetter || $0.isNumber })
    else {
      throw .invalid("\(name.quoted) cannot be a name. It needs a letter, and cannot hold < or >.")
    }
    guard case let parts = email.pieces(separatedBy: "@"), parts.count == 2, !parts.contains(""),
      email == email.printable,
      !email.contains(where: { $0.isWhitespace || "<>,;\"".contains($0) })
    else { throw .invalid("\(email.quoted) is not an email address. Expected one such as ann@example.com.") }
    self.init(name: name.split(separator: " ").joined(separator: " "), email: email)
  }
}
