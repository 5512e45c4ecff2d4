import TransitKit
import TransitSystem
import TransitTerminal
import TransitWeb

private let port = Option(
  "port", value: "PORT", "The port, or 0 for any; the default is \(WebServer.usualPort) if that is free")
private let opening = Option("open", "Open it in your browser")
private let readOnly = Option("read-only", "Refuse every change")
private let team = Option("team", "Serve a shared board to invited people, who need no clone")
private let listening = Option(
  "listen", value: "ADDRESS", "With --team, listen on this address, such as 0.0.0.0 or 10.0.0.5:7420")
private let url = Option(
  "url", value: "URL", "With --team, the address that people open, such as https://tasks.example.com")
private let userHeader = Option(
  "user-header", value: "NAME", "With --team, take the user from this header of a sign-in proxy")
private let proxy = Option(
  "proxy", value: "ADDRESS", "The address that the proxy connects from; the default is this machine")

extension Command {
  static let serve = Command(
    name: "serve", summary: "Open the board in a browser, or serve it to a team",
    details: "It listens on this machine only, and its address holds a token without which nothing can be read. "
      + "It syncs as the terminal board does. Ctrl-C ends it.\n\n"
      + "With --team, people sign in by a link from invite, and each change is a commit of theirs. TLS is a proxy's job.",
    options: [port, opening, readOnly, team, listening, url, userHeader, proxy], writes: true, staysLocal: true,
    example: "serve --open"
  ) { call in
    let (host, wanted) = try call.place()
    let teamOptions = try call.teamOptions(listening: host)
    _ = try call.store
    var options = call.options
    options.allowsPrompts = false
    options.watchFiles()
    options.waitsToPublish = call.has(.wait)
    // A guest has no way to commit what was left uncommitted.
    if call.has(team) { options.commits = true }
    var serving = WebServer.Options { [options, folder = call.namedFolder] in
      try Invocation.store(in: folder, options: options)
    } log: { [console = call.console] in
      console.note($0)
    }
    (serving.port, serving.isReadOnly, serving.team) = (wanted, call.has(readOnly), teamOptions)
    try WebServer.run(serving, announce: call.announce)
  }
}

extension Invocation {
  /// `--listen` can end in a port, and can be only that.
  fileprivate func place() throws -> (host: String?, port: UInt16?) {
    var (host, number) = (self[listening], try count(port))
    if let text = host, IPAddress(text) == nil, case let parts = text.pieces(separatedBy: ":"),
      let last = parts.last.flatMap({ Int($0) })
    {
      guard number == nil || number == last else {
        throw arguments.failure("--listen and --port name two ports. Give one.")
      }
      (host, number) = (parts.count == 1 ? nil : parts.dropLast().joined(separator: ":").nonEmpty ?? "0.0.0.0", last)
    }
    guard let number else { return (host, nil) }
    guard let port = UInt16(exactly: number) else {
      throw arguments.failure("--port is \(number). Expected 0 to 65535.")
    }
    return (host, port)
  }

  fileprivate func teamOptions(listening host: String?) throws -> TeamOptions? {
    guard has(team) else {
      guard let option = [listening, url, userHeader, proxy].first(where: has) else { return nil }
      throw arguments.failure("--\(option.name) is for a team's board. Add --team.")
    }
    guard !has(.noCommit) else {
      throw arguments.failure("Each change on a team's board is a commit, so --team cannot go with --no-commit.")
    }
    func address(_ text: String?, of option: Option) throws -> IPAddress? {
      try text.map { text in
        guard let address = IPAddress(text) else {
          throw arguments.failure("--\(option.name) is \(text.quoted). Expected an IP address.")
        }
        return address
      }
    }
    return try TeamOptions(
      listening: address(host, of: listening) ?? .loopback, url: self[url].map { try PublicAddress(parsing: $0) },
      userHeader: self[userHeader], proxy: address(self[proxy], of: proxy))
  }

  fileprivate func announce(_ address: String) throws {
    try console.write(console.isJSON ? JSON.object(["url": .string(address)]).line() : (address + "\n").bytes)
    if !console.isJSON { console.note("Serving the board at that address. Press Ctrl-C to stop.") }
    if has(team), !has(userHeader), !console.isJSON {
      console.note("To let someone in, run: transit invite NAME --email ADDRESS")
    }
    guard has(opening) else { return }
    let variables = console.variables
    let known = ["xdg-open", "wslview", "open"].first { Host.findProgram($0, variables: variables) != nil }
    guard let browser = variables["BROWSER"]?.pieces(separatedBy: ":").first?.nonEmpty ?? known else {
      return console.warn("No browser was found. Open the address yourself, or set BROWSER.")
    }
    // The shell leaves the browser running by itself.
    _ = try Subprocess("sh", ["-c", browser + " \"$0\" >/dev/null 2>&1 </dev/null &", address], variables: variables)
      .run()
  }
}
