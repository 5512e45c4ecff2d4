import CTransitSystem
import TransitSystem

// Signal handlers can reach only globals. These are written before the handlers are installed.
private nonisolated(unsafe) var originalMode = termios()
private nonisolated(unsafe) var isTakenOver: sig_atomic_t = 0
private nonisolated(unsafe) var wakeDescriptor: Int32 = -1

private func restoreTerminal() {
  guard isTakenOver == 1 else { return }
  isTakenOver = 0
  let leave: StaticString =
    "\u{1B}[?2026l\u{1B}[?2004l\u{1B}[?1006l\u{1B}[?1002l\u{1B}[0m\u{1B}[?7h\u{1B}[?25h\u{1B}[?1049l"
  _ = write(1, leave.utf8Start, leave.utf8CodeUnitCount)
  tcsetattr(0, TCSANOW, &originalMode)
}

/// The terminal, taken over for a full-screen program. It is given back on exit, on a signal and on a crash.
package final class Screen {
  /// What ended a wait.
  package struct Wakening {
    package var input: [InputEvent] = []
    var isResized = false
    var isAskedToStop = false
    var isOtherReady = false
    package var hasEnded = false
  }

  private let palette: Palette
  private let wakeReader: Int32
  private var decoder = InputDecoder()
  private var drawn: [Line] = []
  private var drawnCursor: [Int]?

  package init(palette: Palette) throws {
    self.palette = palette
    var ends: [Int32] = [0, 0]
    try systemCall("open", "a pipe") { transit_pipe(&ends) }
    for end in ends { _ = fcntl(end, F_SETFL, O_NONBLOCK) }
    wakeReader = ends[0]
    wakeDescriptor = ends[1]
    try takeOver()
    Interruption.beforeDying { restoreTerminal() }
    for number in [SIGWINCH, SIGCONT, SIGTSTP] { signal(number) { Screen.wake(UInt8($0)) } }
    for number in [SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGFPE, SIGQUIT] {
      signal(number) { number in
        restoreTerminal()
        signal(number, SIG_DFL)
        raise(number)
      }
    }
  }

  package var size: (columns: Int, rows: Int) { Host.windowSize(of: .output) ?? (80, 24) }

  /// Ends the current wait. It can be called from any thread.
  static func wake(_ reason: UInt8 = 0) {
    var byte = reason
    _ = write(wakeDescriptor, &byte, 1)
  }

  package func giveBack() { restoreTerminal() }

  /// Gives the terminal back while `body` runs.
  package func lending<Value>(_ body: () throws -> Value) throws -> Value {
    restoreTerminal()
    let result = Result { try body() }
    try takeOver()
    return try result.get()
  }

  /// Stops the process as Ctrl-Z does, and carries on when it is continued.
  func suspend() throws {
    try lending {
      let handler = signal(SIGTSTP, SIG_DFL)
      kill(0, SIGTSTP)
      signal(SIGTSTP, handler)
    }
  }

  /// Waits for input, a signal, a `wake()`, another descriptor or the end of a time.
  package func wait(for other: Int32, atMost time: Duration) throws -> Wakening {
    var polls = [0, wakeReader, other].map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
    let ready = poll(&polls, 3, decoder.isUndecided ? 25 : Int32(max(0, time / .milliseconds(1)).rounded(.up)))
    var wakening = Wakening(isOtherReady: polls[2].revents != 0)
    if polls[0].revents != 0 {
      var bytes: [UInt8] = []
      wakening.hasEnded = (try? Descriptor.input.readSome(into: &bytes)) != true
      wakening.input = decoder.decode(bytes)
    } else if ready == 0, decoder.isUndecided {
      wakening.input = decoder.flush()
    }
    var reasons: [UInt8] = []
    if polls[1].revents != 0 { _ = try Descriptor(wakeReader, name: "a pipe").readSome(into: &reasons) }
    wakening.isAskedToStop = reasons.contains(UInt8(SIGTSTP))
    wakening.isResized = reasons.contains(UInt8(SIGWINCH)) || reasons.contains(UInt8(SIGCONT))
    if wakening.isResized { drawn = [] }
    return wakening
  }

  package func draw(_ lines: [Line], cursor: (x: Int, y: Int)?) throws {
    let place = cursor.map { [$0.x, $0.y] }
    guard lines != drawn || place != drawnCursor else { return }
    try Descriptor.output.write(
      Self.update(from: drawn, to: lines, cursor: cursor, width: size.columns, palette: palette))
    drawn = lines
    drawnCursor = place
  }

  /// The bytes that turn one frame into the next: only the rows that differ, overwritten in place as one update.
  package static func update(from old: [Line], to new: [Line], cursor: (x: Int, y: Int)?, width: Int, palette: Palette)
    -> [UInt8]
  {
    var printer = Printer(palette)
    printer.raw("\u{1B}[?2026h\u{1B}[?25l")
    for (row, line) in new.enumerated() where row >= old.count || old[row] != line {
      printer.raw("\u{1B}[\(row + 1);1H")
      var column = 0
      for span in line.spans {
        // Terminals disagree about the width of emoji sequences, so the place is set again after each.
        let isDoubtful = span.text.utf8.contains { $0 >= 0xEF }
        if isDoubtful { printer.raw("\u{1B}[\(span.width)X") }
        printer.putPrintable(span.text, span.style)
        column += span.width
        if isDoubtful { printer.raw("\u{1B}[\(column + 1)G") }
      }
      if column < width { printer.raw("\u{1B}[K") }
    }
    if let cursor { printer.raw("\u{1B}[\(cursor.y + 1);\(cursor.x + 1)H\u{1B}[?25h") }
    printer.raw("\u{1B}[?2026l")
    return printer.bytes
  }

  private func takeOver() throws {
    try systemCall("set up", "the terminal") { tcgetattr(0, &originalMode) }
    var raw = originalMode
    cfmakeraw(&raw)
    isTakenOver = 1
    try systemCall("set up", "the terminal") { tcsetattr(0, TCSANOW, &raw) }
    try Descriptor.output.write(Array("\u{1B}[?1049h\u{1B}[?25l\u{1B}[?7l\u{1B}[?1002h\u{1B}[?1006h\u{1B}[?2004h".utf8))
    drawn = []
  }
}
