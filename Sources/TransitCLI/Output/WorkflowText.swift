import TransitKit
import TransitTerminal

extension Workflow {
  var lines: [Line] {
    let rows = zip(statuses, definition.statuses).map { status, written in
      let notes = [
        written.limit.map { "limit \($0)" }, written.requires.joined(separator: ", ").nonEmpty.map { "requires " + $0 },
        status == start ? "new tasks" : nil, status == onMerge ? "on merge" : nil,
      ]
      return [
        Line(status.rawValue, Theme.style(of: status)), Line(status.category.rawValue), Line(column(of: status).title),
        Line(notes.compactMap { $0 }.joined(separator: "; "), .dim),
      ]
    }
    let own = fields.map {
      "\($0.name) (\($0.kind == .choice ? $0.choices.joined(separator: ", ") : $0.kind.rawValue))"
    }
    let facts =
      [("Types", typeWords.names.joined(separator: ", "))] + own.map { ("Field", $0) } + [
        ("Prefix", "\(prefix), as in \(handle(42))")
      ]
    return table([["Status", "Category", "Column", ""].map { Line($0, .bold) }] + rows) + [""]
      + table(facts.map { [Line($0 + ":", .dim), Line($1)] })
  }
}
