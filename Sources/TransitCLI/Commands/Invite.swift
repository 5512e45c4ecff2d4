import TransitKit
import TransitTerminal
import TransitWeb

private let email = Option("email", value: "ADDRESS", "Their email address, for their commits; nothing is sent to it")
private let readOnly = Option("read-only", "Let them only read")
private let token = Option("token", "Print a token for a script, and no link")
private let url = Option("url", value: "URL", "The board's address; the default is where it was last served")
private let listing = Option("list", "List who is invited")
private let revoking = Option("revoke", value: "NAME", "Shut someone out at once, by name or address")

extension Command {
  static let invite = Command(
    name: "invite", summary: "Let someone use the board that serve --team serves",
    details:
      "The link works once, within \(Roster.daysOfLink) days, and signs that browser in. For another browser, invite them again. "
      + "A person's latest invitation says whether they may write. Invitations are kept in this clone only.",
    operands: [Operand(name: "NAME", count: 0...1)], options: [email, readOnly, token, url, listing, revoking],
    staysLocal: true,
    example: "invite \"Ann Lee\" --email ann@example.com"
  ) { call in
    guard [!call.operands.isEmpty, call.has(listing), call.has(revoking)].count(where: \.self) == 1 else {
      throw call.arguments.failure("Give one of NAME, --list and --revoke NAME.")
    }
    let roster = try Roster(of: call.store)
    if call.has(listing) { return try call.list(roster.members()) }
    guard let name = call[revoking] else { return try call.invite(to: roster) }
    let guest = try roster.revoke(name)
    try call.console.print(
      json: ["name": .string(guest.name), "email": .string(guest.email), "revoked": true],
      text: [Line("\(guest.name) can no longer use the board.")])
  }
}

extension Invocation {
  fileprivate func invite(to roster: Roster) throws {
    let known = try roster.members().first { $0.guest.name.lowercased() == operands[0].trimmed.lowercased() }
    guard let address = self[email] ?? known?.guest.email else {
      throw arguments.failure("--email is missing. Give the address that their changes are to be made under.")
    }
    let guest = try Guest(checking: operands[0], email: address)
    let role =
      has(readOnly)
      ? "may only read" : known?.isViewer == true ? "may now change the board too" : "may change the board"
    if has(token) {
      let secret = try roster.issueToken(to: guest, asViewer: has(readOnly))
      try console.print(json: ["token": .string(secret)], text: [Line(secret)])
      if !console.isJSON {
        console.note("\(guest.name) \(role). Send that as Authorization: Bearer TOKEN. It cannot be shown again.")
      }
      return
    }
    let (link, isGuess) = try roster.invite(
      guest, asViewer: has(readOnly), at: self[url].map { try PublicAddress(parsing: $0) })
    try console.print(json: ["url": .string(link)], text: [Line(link)])
    if !console.isJSON {
      console.note("\(guest.name) \(role). Send them that link. It works once, within \(Roster.daysOfLink) days.")
    }
    if isGuess {
      console.warn("The board has not been served yet, so that address is a guess. To name it, add --url URL.")
    }
  }

  fileprivate func list(_ members: [Member]) throws {
    let summaries = members.map { $0.summary(at: now) }
    let rows = zip(members, summaries).map { member, summary in
      let browsers = summary["browsers"].integer.flatMap { $0 > 0 ? $0.counted("browser") : nil }
      let ways = [
        browsers, summary["hasToken"] == true ? "a token" : nil,
        summary["linkExpires"] == .null ? nil : "an unused link",
      ]
      return [
        Line(member.guest.name, .bold), Line(member.guest.email), Line(member.isViewer ? "read-only" : "may write"),
        Line(ways.compactMap(\.self).joined(separator: ", ").nonEmpty ?? "not signed in", .dim),
      ]
    }
    try console.print(json: .array(summaries), text: table(rows))
    if members.isEmpty, !console.isJSON { console.note("Nobody is invited. Run: transit invite NAME --email ADDRESS") }
  }
}
