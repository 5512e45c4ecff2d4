import TransitKit
import TransitTerminal

extension Sprint {
  var days: String { "\(startDate) to \(endDate)" }
}

extension SprintFigures {
  func text(of tally: Tally) -> String { tally.tasks.counted("task") + (hasEstimates ? " (Σ\(tally.amount))" : "") }

  /// What its chart goes by.
  fileprivate func size(of tally: Tally) -> Amount {
    hasEstimates ? tally.amount : Amount(Double(tally.tasks)) ?? .zero
  }
}

extension SprintDetail {
  private static let widest = 40
  private static let mostRows = 31

  /// All about it but its tasks.
  var lines: [Line] {
    let tallies =
      [("Committed", figures.committed), ("Added", figures.added), ("Done", figures.done)]
      + (sprint.isClosed ? [("Carried over", figures.carriedOver)] : [])
    let losers = sprint.losers.shown.flatMap { field, values in values.map { ("Superseded " + field, $0) } }
    let facts = [("Status", state), ("Days", sprint.days)] + tallies.map { ($0, figures.text(of: $1)) } + losers
    return [Line("↻ " + sprint.name, .bold), ""] + table(facts.map { [Line($0 + ":", .dim), Line($1)] }) + burnDown
  }

  /// A bar for each day, with a mark where an even pace would be.
  private var burnDown: [Line] {
    let left = figures.burnDown.map { figures.size(of: $0.remaining) }
    let planned = figures.size(of: figures.committed).double
    guard let most = (left.map(\.double) + [planned]).max(), most > 0 else { return [] }
    let length = Int(sprint.endDate.ordinal - sprint.startDate.ordinal)
    let last = max(length, left.count - 1)
    let offsets = Array(stride(from: 0, to: last, by: last / Self.mostRows + 1)) + [left.count - 1, last]
    func cells(_ size: Double) -> Int { Int((size / most * Double(Self.widest)).rounded(.up)) }
    let rows = Set(offsets).filter { $0 >= 0 }.sorted().map { offset in
      let size = left.dropFirst(offset).first
      let filled = cells(size?.double ?? 0)
      let pace = cells(planned * Double(max(0, length - offset)) / Double(max(1, length)))
      let bar =
        Line(repeating: "█", min(filled, pace), Style(color: .green))
        + Line(repeating: "▓", filled - pace, Style(color: .amber))
      return [
        Line(sprint.startDate.adding(days: offset).description, .dim), Line(size?.description ?? ""),
        bar + Line(repeating: "·", pace - filled, .dim),
      ]
    }
    let legend = "  █ \(figures.hasEstimates ? "estimate" : "tasks") left  ▓ behind an even pace  · that pace"
    return ["", Line("Burn-down", .bold) + Line(legend, .dim)] + table(rows, indent: 2)
  }
}

extension [SprintDetail] {
  var lines: [Line] {
    let rows = map { detail in
      let figures = detail.figures
      let total = figures.size(of: figures.committed) + figures.size(of: figures.added)
      return [
        Line(detail.sprint.name, .bold),
        Line(detail.state, detail.isCurrent ? Style(color: .cyan) : detail.sprint.isClosed ? .dim : .plain),
        Line(detail.sprint.days),
        Line("\(figures.hasEstimates ? "Σ" : "")\(figures.size(of: figures.done)) of \(total) done"),
      ]
    }
    guard let velocity else { return table(rows) }
    let pace =
      (velocity.estimate == .zero ? "" : "Σ\(velocity.estimate) and ")
      + "\(velocity.tasks) \(velocity.tasks.double == 1 ? "task" : "tasks") a sprint"
    return table(rows) + [
      "", Line("Velocity: ", .bold) + Line("\(pace), over the last \(velocity.sprints.counted("closed sprint"))"),
    ]
  }
}
