import TransitKit
import TransitTerminal

extension BurnUp {
  private static let widest = 40

  /// The cells for the tasks that are done, and for the others.
  private func bars(of progress: TaskProgress) -> (done: Int, open: Int) {
    let most = max(Self.widest / 4, points.map(\.progress.total).max() ?? 0)
    func cells(_ count: Int) -> Int { (count * Self.widest + most - 1) / most }
    return (cells(progress.done), cells(progress.total) - cells(progress.done))
  }

  var lines: [Line] {
    let rows = points.map { point in
      let (done, open) = bars(of: point.progress)
      let bar = Line(repeating: "█", done, Style(color: .green)) + Line(repeating: "░", open, .dim)
      return [Line(point.day.description, .dim), Line(point.progress.description), bar]
    }
    return rows.isEmpty ? [] : ["", Line("Burn-up", .bold) + Line("  █ done  ░ to do", .dim)] + table(rows, indent: 2)
  }

  var markdown: String {
    let rows = points.map { point in
      let (done, open) = bars(of: point.progress)
      let bar = String(repeating: "█", count: done) + String(repeating: "░", count: open)
      return "| \(point.day) | \(point.progress.done) | \(point.progress.total) | \(bar) |\n"
    }
    return rows.isEmpty ? "" : "\n### Burn-up\n\n| Day | Done | Total | |\n|---|---:|---:|---|\n" + rows.joined()
  }
}
