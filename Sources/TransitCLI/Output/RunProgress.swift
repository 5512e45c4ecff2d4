import Synchronization
import TransitKit
import TransitSystem
import TransitTerminal

/// Follows a run on standard error: a line for each start and end, and on a terminal, a live row for each command.
final class RunProgress: Sendable {
  private let console: Console
  private let isLive: Bool
  private let shown = Mutex<(rows: Int, at: Duration)>((0, .zero))

  init(on console: Console) {
    self.console = console
    isLive = Descriptor.errors.isTerminal && console.variables["TERM"] != "dumb"
  }

  func show(_ event: Run.Event) {
    switch event {
    case .started(let job):
      if !isLive { console.say(Line(job.task.handle, .bold) + Line(" started: " + job.task.name)) }
    case .ended(let job, let result):
      clear()
      console.say(
        Line(job.task.handle, .bold) + " " + result.words + Line(" after " + job.age, .dim)
          + Line(result.reason.map { ": " + $0.shortened(to: 300) } ?? ""))
      if result.outcome == .failed, let last = job.latestOutput.nonEmpty {
        console.say(Line("  " + last.shortened(to: 200), .dim))
      }
    case .running(let jobs): if isLive, shown.withLock({ Waiting.uptime > $0.at + .milliseconds(250) }) { draw(jobs) }
    }
  }

  func tell(_ notice: Notice) {
    clear()
    console.report(notice)
  }

  func clear() {
    let rows = shown.withLock { shown in
      defer { shown = (0, .zero) }
      return shown.rows
    }
    // With standard error gone there is nobody left to tell.
    if rows > 0 { try? Descriptor.errors.write("\r\u{1B}[\(rows)A\u{1B}[J".bytes) }
  }

  private func draw(_ jobs: [Run.Job]) {
    let size = Host.windowSize(of: .errors) ?? (80, 24)
    let rows = jobs.prefix(max(1, size.rows - 2)).map { job in
      [
        Line(job.task.handle, .bold), Line(job.age, .dim), Line(job.task.name).clipped(to: size.columns / 3),
        Line(job.latestOutput, .dim),
      ]
    }
    let state =
      StopRequest.exitStatus != nil
      ? "Stopping…"
      : jobs.isEmpty ? "Waiting for work that is under way elsewhere…" : "\(jobs.count) running. Ctrl-C stops."
    let lines = (table(rows, indent: 2) + [Line(state, .dim)]).map { $0.clipped(to: size.columns - 1) }
    clear()
    lines.forEach(console.say)
    shown.withLock { $0 = (lines.count, Waiting.uptime) }
  }
}

extension Run.Job {
  fileprivate var age: String { Int((Waiting.uptime - start).components.seconds).asSpan }

  /// The last line of its log, without the codes that would colour it.
  fileprivate var latestOutput: String {
    let lines = Files.tail(of: order.log, bytes: 1024).split { $0 == .lineFeed || $0 == .carriageReturn }
    let pieces = String(bytes: Array(lines.last ?? [])).pieces(separatedBy: "\u{1B}")
    return ((pieces.first ?? "") + pieces.dropFirst().map { $0.drop { !$0.isLetter }.dropFirst() }.joined()).trimmed
  }
}

extension AttemptResult {
  var words: Line {
    switch outcome {
    case .handedOver: Line(status.map { "is " + $0 } ?? "is handed over", Style(color: .green))
    case .failed: Line(isWaiting ? "failed, and waits for a person" : "failed", Style(color: .red))
    case .asked: Line("waits for a person", Style(color: .amber))
    case .released, .blocked: Line("is free again")
    case .lost: Line("was taken away", Style(color: .amber))
    case .broken: Line("could not be attempted", Style(color: .red))
    }
  }
}
