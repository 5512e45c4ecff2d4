import TransitKit
import TransitSystem
import TransitTerminal
import TransitWeb

private let port = Option(
  "port", value: "PORT", "The port, or 0 for any; the default is \(WebServer.usualPort) if that is free")
private let opening = Option("open", "Open it in your browser")
private let readOnly = Option("read-only", "Refuse every change")

extension Command {
  static let serve = Command(
    name: "serve", summary: "Open the board in a browser",
    details: "It listens on this machine only, and its address holds a token without which nothing can be read. "
      + "It syncs as the terminal board does. Ctrl-C ends it.",
    options: [port, opening, readOnly], writes: true, staysLocal: true, example: "serve --open"
  ) { call in
    let wanted = try call.count(port).map { number in
      guard let port = UInt16(exactly: number) else {
        throw call.arguments.failure("--port is \(number). Expected 0 to 65535.")
      }
      return port
    }
    _ = try call.store
    var options = call.options
    options.allowsPrompts = false
    options.watchFiles()
    options.waitsToPublish = call.has(.wait)
    let open: @Sendable () throws -> TaskStore = { [options, folder = call.namedFolder] in
      try Invocation.store(in: folder, options: options)
    }
    try WebServer.run(port: wanted, isReadOnly: call.has(readOnly), open: open, announce: call.announce)
  }
}

extension Invocation {
  fileprivate func announce(_ address: String) throws {
    try console.write(console.isJSON ? JSON.object(["url": .string(address)]).line() : (address + "\n").bytes)
    if !console.isJSON { console.note("Serving the board at that address. Press Ctrl-C to stop.") }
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
