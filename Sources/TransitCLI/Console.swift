import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

/// The standard streams. Results go to standard output; warnings and progress to standard error.
struct Console: Sendable {
  let variables: [String: String]
  var isJSON: Bool
  let isPlain: Bool
  /// The keys that each task is trimmed to.
  var fields: FieldSelection?

  /// Whether text that is taller than the terminal goes through the pager.
  var pages = false

  var palette: Palette { palette(of: .output) }

  /// The width to fit: `COLUMNS`, else the terminal's. Nil if there is neither.
  var width: Int? {
    variables["COLUMNS"].flatMap { Int($0) }.flatMap { (1...10000).contains($0) ? $0 : nil }
      ?? Host.windowSize(of: .output)?.columns
  }

  /// The width to wrap or cut text at; nil if a program is reading, which wants it whole.
  var terminalWidth: Int? { Descriptor.output.isTerminal ? width : nil }

  var isInteractive: Bool { Descriptor.input.isTerminal && Descriptor.output.isTerminal && variables["TERM"] != "dumb" }

  /// Prints a result: as JSON if that was asked for, else as text.
  func print(json: @autoclosure () throws -> JSON, text: @autoclosure () throws -> [Line]) throws {
    if isJSON { try print(json()) } else { try print(text()) }
  }

  func print(_ json: JSON) throws { try print(asItIs: fields?.trim(json) ?? json) }

  /// Prints JSON to which `--fields` has been applied already.
  func print(asItIs json: JSON) throws {
    try write(json.line(Descriptor.output.isTerminal ? .block(depth: 0) : .compact))
  }

  func print(_ lines: [Line]) throws {
    var printer = Printer(palette)
    printer.put(lines: lines)
    try page(printer.bytes)
  }

  /// Prints text in another format, which has done its own escaping. With `--json` it is one JSON string.
  ///
  /// No format escapes what a terminal obeys, so that is replaced there. A file or a pipe gets the text whole.
  func print(document: String) throws {
    guard !isJSON else { return try print(JSON.string(document)) }
    try page((Descriptor.output.isTerminal ? document.printableLines : document).bytes)
  }

  /// Prints a command's whole text.
  func page(_ bytes: [UInt8]) throws {
    let rows = pages && isInteractive ? Host.windowSize(of: .output)?.rows : nil
    let isTall = rows.map { bytes.count { $0 == .lineFeed } >= $0 } ?? false
    guard isTall, try Pager(variables: variables).show(bytes) else { return try write(bytes) }
  }

  func warn(_ text: String) { say(Line("warning: ", Style(.bold, color: .amber)) + Line(text.abridged())) }

  /// Nobody is reading a closed pipe, so what is written to one is dropped without a word.
  func write(_ bytes: [UInt8]) throws {
    do { try Descriptor.output.write(bytes) } catch {
      if error.code != EPIPE { throw error }
    }
  }

  /// Tells the user something that is not the result.
  func note(_ text: String) { say(Line(text.abridged())) }

  func report(_ notice: Notice) {
    say((notice.isWarning ? Line("warning: ", Style(.bold, color: .amber)) : "") + Line(notice.message.commandLineText))
  }

  func report(_ error: TransitError, advice: String? = nil) {
    if isJSON, (try? print(error.json)) != nil { return }
    say(Line("error: ", Style(.bold, color: .red)) + Line(error.commandLineHint))
    if let advice { note(advice) }
  }

  /// All of standard input, which must be UTF-8.
  func readText(as what: String) throws -> String {
    guard let text = String(validating: try readInput(as: what, limit: Limits.textBytes), as: UTF8.self) else {
      throw TransitError.invalid("The \(what) on standard input is not UTF-8 text. Convert it, for example with iconv.")
    }
    return text
  }

  func readInput(as what: String, limit: Int) throws -> [UInt8] {
    if Descriptor.input.isTerminal { note("Type the \(what), then press Ctrl-D.") }
    do { return try Descriptor.input.readAll(limit: limit) } catch {
      guard error.code == EFBIG else { throw error }
      throw TransitError.invalid("The \(what) is larger than the limit of \(limit >> 20) MiB.")
    }
  }

  /// Asks whether to go ahead, and throws unless a person says so. `advice` ends the error for a no.
  func confirm(_ reason: String, otherwise advice: String) throws {
    guard Descriptor.input.isTerminal, Descriptor.errors.isTerminal, !isJSON else {
      throw TransitError(.preconditionFailed, "\(reason) Nothing was changed. To go ahead, run it again with --yes.")
    }
    try Descriptor.errors.write("\(reason) Go ahead? [y/N] ".bytes)
    var answer: [UInt8] = []
    _ = try Descriptor.input.readSome(into: &answer)
    guard ["y", "yes"].contains(String(bytes: answer).trimmed.lowercased()) else {
      throw TransitError(.preconditionFailed, "Nothing was changed.\(advice)")
    }
  }

  func say(_ line: Line) {
    var printer = Printer(palette(of: .errors))
    printer.put(lines: [line])
    // With standard error gone there is nobody left to tell.
    try? Descriptor.errors.write(printer.bytes)
  }

  private func palette(of stream: Descriptor) -> Palette {
    isPlain ? .none : Palette(isTerminal: stream.isTerminal, variables: variables)
  }
}
