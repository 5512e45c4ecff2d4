import TransitKit
import TransitTerminal

extension TaskGraph {
  /// One line of the outline that is still to be drawn.
  private struct Step {
    let task: RecordID
    var isBlocker = false
    /// For each level above it, and for its own, whether a sibling follows.
    var rails: [Bool] = []
  }

  /// Deeper lines are indented no further, so that a long chain stays in sight.
  private static let mostRails = 16

  /// An outline: below each task, its blockers and its subtasks. A task that comes up again is not unfolded twice.
  var lines: [Line] {
    let byID = Dictionary(tasks.map { ($0.id, $0) }) { first, _ in first }
    let outgoing = Dictionary(grouping: edges, by: \.from)
    let awaited = Set(edges.map(\.to))
    var drawn: Set<RecordID> = []
    var lines: [Line] = []
    // The tasks of a cycle hang from no root, so they come last.
    for root in tasks.filter({ !awaited.contains($0.id) }) + tasks where !drawn.contains(root.id) {
      var pending = [Step(task: root.id)]
      while let step = pending.popLast(), let task = byID[step.task] {
        let below = outgoing[task.id] ?? []
        let isNew = drawn.insert(task.id).inserted
        lines.append(Self.line(of: task, at: step) + Line(isNew || below.isEmpty ? "" : " (see above)", .dim))
        guard isNew else { continue }
        for (index, edge) in below.enumerated().reversed() {
          let rails = step.rails.prefix(Self.mostRails - 1) + [index < below.count - 1]
          pending.append(Step(task: edge.to, isBlocker: !edge.isSubtask, rails: Array(rails)))
        }
      }
    }
    return lines
  }

  private static func line(of task: TaskSummary, at step: Step) -> Line {
    let above = step.rails.dropLast().map { $0 ? "│  " : "   " }.joined()
    let branch = step.rails.last.map { $0 ? "├─ " : "└─ " } ?? ""
    let relation = Line(step.isBlocker ? "waits for " : "", task.status.isTerminal ? .dim : Style(color: .red))
    let status = Line("(\(task.status.rawValue))", Theme.style(of: task.status))
    return Line(above + branch, .dim) + relation + Line(task.handle, .bold) + " " + Line(task.name) + " " + status
  }

  private var nodeNames: [RecordID: String] {
    Dictionary(tasks.enumerated().map { ($1.id, "t\($0 + 1)") }) { first, _ in first }
  }

  private static func label(_ task: TaskSummary) -> String { "\(task.handle) \(task.name.printable.shortened(to: 60))" }

  /// An arrow leads from a blocker to what waits for it, and a dotted line from a parent to its subtask.
  var mermaid: String {
    func escaped(_ text: String) -> String {
      text.unicodeScalars.map { scalar in
        let isPlain =
          !scalar.isASCII || UInt8(scalar.value).isASCIIAlphanumeric || " -.,".unicodeScalars.contains(scalar)
        return isPlain ? String(scalar) : "#\(scalar.value);"
      }.joined()
    }
    let names = nodeNames
    let nodes = tasks.map {
      "  \(names[$0.id] ?? "")[\"\(escaped(Self.label($0)))\"]\($0.status.isTerminal ? ":::ended" : "")"
    }
    let arrows = edges.map { edge in
      let (from, to) = (names[edge.from] ?? "", names[edge.to] ?? "")
      return edge.isSubtask ? "  \(from) -.->|subtask| \(to)" : "  \(to) -->|blocks| \(from)"
    }
    return (["flowchart LR"] + nodes + arrows + ["  classDef ended opacity:0.5"]).joined(separator: "\n") + "\n"
  }

  var dot: String {
    func escaped(_ text: String) -> String {
      let replacements: [Unicode.Scalar: String] = ["\\": "\\\\", "\"": "\\\"", "&": "&amp;"]
      return text.unicodeScalars.map { replacements[$0] ?? String($0) }.joined()
    }
    let names = nodeNames
    let nodes = tasks.map { task in
      "  \(names[task.id] ?? "") [label=\"\(escaped(Self.label(task)))\"\(task.status.isTerminal ? ", color=gray, fontcolor=gray" : "")];"
    }
    let arrows = edges.map { edge in
      let (from, to) = (names[edge.from] ?? "", names[edge.to] ?? "")
      return edge.isSubtask ? "  \(from) -> \(to) [label=subtask, style=dotted];" : "  \(to) -> \(from) [label=blocks];"
    }
    return (["digraph tasks {", "  rankdir=LR;", "  node [shape=box];"] + nodes + arrows + ["}"]).joined(
      separator: "\n") + "\n"
  }
}
