import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

extension Console {
  /// Prints tasks as a list, one a line. It writes straight to a buffer, because a list can have 100,000 rows.
  ///
  /// - Parameters:
  ///   - tasks: The rows.
  ///   - depths: How far each is indented, for an outline.
  ///   - headings: The lines that go before some rows, by the row's position.
  ///   - view: Where they come from.
  ///   - whenEmpty: What to tell a person if there are none.
  func print(
    _ tasks: [TaskSummary], depths: [Int]? = nil, headings: [Int: [Line]] = [:], in view: StoreView,
    whenEmpty: @autoclosure () -> String
  )
    throws
  {
    let context = try view.context(of: tasks, countingSubtasks: !isJSON && !tasks.isEmpty)
    guard !isJSON else { return try printJSON(tasks, depths: depths, in: view, context: context) }
    guard !tasks.isEmpty else { return note(whenEmpty()) }
    let columns = LeadingColumns(for: tasks, in: view.projects, of: view.workflow, isTerminal: terminalWidth != nil)
    let room = terminalWidth.map { max(20, $0 - columns.width) }
    let rowsInPart = 2000
    let starts = Array(stride(from: 0, to: tasks.count, by: rowsInPart))
    let parts = try starts.parallelMap(worthwhile: true) { start in
      var printer = Printer(palette)
      for index in start..<min(start + rowsInPart, tasks.count) {
        if let heading = headings[index] { printer.put(lines: heading) }
        columns.put(tasks[index], in: &printer)
        Self.putName(
          of: tasks[index], depth: depths?[index] ?? 0, room: room, context: context, isGrouped: !headings.isEmpty,
          in: &printer)
        printer.endLine()
      }
      return printer.bytes
    }
    try page(parts.reduce(into: []) { $0 += $1 })
  }

  private static func putName(
    of task: TaskSummary, depth: Int, room: Int?, context: ListContext, isGrouped: Bool, in printer: inout Printer
  ) {
    let style = Theme.nameStyle(of: task)
    // A task has a row in the group of each of its labels.
    let extras = Theme.extras(of: task, in: context, mostLabels: isGrouped ? 20 : .max)
    let indent = indent(depth: depth)
    let room = room.map { max(8, $0 - indent.count) }
    if !indent.isEmpty { printer.put(indent, .dim) }
    if room == nil && extras.isEmpty {
      printer.put(task.name, style)
    } else {
      printer.put(line(name: task.name, style: style, extras: extras, room: room))
    }
  }

  /// A name with the marks after it. Where both do not fit, the marks get up to half the room.
  private static func line(name: String, style: Style, extras: [Line], room: Int?) -> Line {
    let marks = extras.reduce(into: Line()) { $0 += "  " + $1 }
    let tail = marks.clipped(to: room.map { max($0 / 2, $0 - name.cells) } ?? .max)
    return Line(name, style).clipped(to: room.map { $0 - tail.width } ?? .max) + tail
  }

  /// What leads a row of an outline. Past some depth it gives the level as a number, so that the name stays in sight.
  static func indent(depth: Int) -> String {
    let deepest = 12
    guard depth > 0 else { return "" }
    return String(repeating: "  ", count: min(depth, deepest) - 1) + (depth > deepest ? "↳\(depth) " : "↳ ")
  }

  private func printJSON(_ tasks: [TaskSummary], depths: [Int]?, in view: StoreView, context: ListContext) throws {
    let needsDetail = fields?.needsDetail == true
    func json(at index: Int) throws -> JSON {
      var object = try (needsDetail ? view.json(of: tasks[index].id).object : nil) ?? context.fields(of: tasks[index])
      if let depths { object["depth"] = JSON(depths[index]) }
      return .object(object)
    }
    guard tasks.count > 500 else { return try print(JSON.array(tasks.indices.map(json))) }
    for start in stride(from: 0, to: tasks.count, by: 500) {
      var writer = JSONWriter()
      for index in start..<min(start + 500, tasks.count) {
        writer.raw(index == 0 ? "[" : ",")
        let task = try json(at: index)
        writer.write(fields?.trim(task) ?? task, .compact)
      }
      try write(writer.bytes)
    }
    try write("]\n".bytes)
  }
}

/// The columns of a list that come before the names, each as wide as its widest value.
private struct LeadingColumns {
  private var projects: [RecordID: (name: String, style: Style)] = [:]
  private let typeStyles: [Style]
  private var numberWidth = 0
  private var statusWidth = 0
  private var typeWidth = 0
  private var projectWidth = 0

  init(for tasks: [TaskSummary], in directory: ProjectDirectory, of workflow: Workflow, isTerminal: Bool) {
    typeStyles = workflow.types.map { Style(color: .rgb($0.color)) }
    let (statusWidths, typeWidths) = (workflow.statusWords.names.map(\.cells), workflow.typeWords.names.map(\.cells))
    var highestNumber = 0
    for task in tasks {
      highestNumber = max(highestNumber, task.number ?? .max)
      statusWidth = max(statusWidth, statusWidths[task.status.word.position] + 2)
      typeWidth = max(typeWidth, typeWidths[task.type.word.position] + 2)
      guard projects[task.projectID] == nil else { continue }
      let name = directory.name(of: task.projectID).printable.clipped(to: isTerminal ? 28 : 200)
      projects[task.projectID] = (name, Theme.style(of: directory.color(of: task.projectID)))
      projectWidth = max(projectWidth, name.cells + 2)
    }
    // A task that has no number shows its short id, which is longer.
    numberWidth = workflow.prefix.count + (highestNumber == .max ? 13 : String(highestNumber).count + 3)
  }

  var width: Int { numberWidth + statusWidth + typeWidth + projectWidth }

  func put(_ task: TaskSummary, in printer: inout Printer) {
    let number = Theme.number(task)
    printer.put(number.text, number.style, width: numberWidth)
    printer.put(task.status.rawValue, Theme.style(of: task.status), width: statusWidth)
    printer.put(task.type.rawValue, typeStyles[task.type.word.position], width: typeWidth)
    if let project = projects[task.projectID] { printer.put(project.name, project.style, width: projectWidth) }
  }
}

extension TaskRecord {
  /// The number and name, for a line that reports on the task.
  var headline: Line {
    let (text, style) = Theme.number(summary)
    return Line(text, style) + " " + Line(name)
  }
}
