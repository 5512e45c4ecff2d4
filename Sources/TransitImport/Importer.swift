import TransitKit

package struct ImportOptions: Sendable {
  /// The project for every task, which is created if need be.
  package var project: String?
  /// What tells this source from another whose ids and dates are the same.
  package var sourceName: String?
  /// Statuses by the `looseKey` of the source's word.
  package var statuses: [String: TaskStatus] = [:]
  package var dateOrder: DateOrder?
  package var skipsInvalid = false

  package init() {}
}

/// What an import did, and what it left out.
package struct ImportSummary: Sendable {
  package let format: ImportFormat
  package var counts = ImportCounts()
  /// The records that are not tasks, counted by the reason.
  package var passedOver: [String: Int] = [:]
  /// Each bad record that was skipped, with its place and cause.
  package var invalid: [String] = []
  /// How often each word was mapped, as "Open → idea".
  package var statuses: [String: Int] = [:]
  package var types: [String: Int] = [:]
  /// Links to tasks that are not in the source, or that would make a cycle. They are kept as metadata.
  package var looseLinks = 0

  package var skipped: Int { passedOver.values.reduce(invalid.count, +) }
}

extension Source {
  package var count: Int { content.items.count + content.archive.count { $0.record.task != nil } }

  /// Brings the source's tasks into a transaction.
  package func apply(to transaction: Transaction, options: ImportOptions) throws -> ImportSummary {
    var converter = Converter(self, options: options, now: transaction.now)
    converter.summary.passedOver = content.passedOver
    func reject(_ place: String, _ bad: Converter.BadRecord) throws {
      let message = "\(place): \(bad.cause.removingSuffix(".") ?? bad.cause)"
      guard options.skipsInvalid, !bad.isAmbiguous else {
        let advice = bad.isAmbiguous ? "" : " Mend it, or leave such records out with --skip-invalid."
        throw TransitError.invalid("Nothing was imported, because of \(message).\(advice)")
      }
      converter.summary.invalid.append(message)
    }
    for (place, cause) in content.invalid { try reject(place, Converter.BadRecord(cause: cause)) }
    guard format != .transit else {
      var records = content.archive
      if let project = try options.project.map({ try transaction.importProject(named: $0, from: format.title) }) {
        records = records.filter { $0.record.project == nil }.map { archived in
          guard var task = archived.record.task else { return archived }
          task.projectID = project
          return ArchivedRecord(path: archived.path, record: .task(task))
        }
      }
      converter.summary.counts = try transaction.importArchive(records)
      return converter.summary
    }

    var projects: [String?: RecordID] = [:]
    var tasks: [ImportedTask] = []
    var items: [SourceItem] = []
    for item in content.items {
      let name = options.project ?? item.project?.printable.trimmed.shortened(to: Limits.nameLength).nonEmpty
      let project = try projects[name] ?? self.project(named: name, in: transaction)
      projects[name] = project
      do {
        tasks.append(try converter.convert(item, project: project))
        items.append(item)
      } catch let bad as Converter.BadRecord {
        try reject(item.place, bad)
      }
    }
    converter.summary.looseLinks = Links.resolve(items, in: &tasks)
    converter.summary.counts = try transaction.importTasks(tasks, from: format.title)
    return converter.summary
  }

  private func project(named name: String?, in transaction: Transaction) throws -> RecordID {
    if let name { return try transaction.importProject(named: name, from: format.title) }
    // Where the source has projects, the tasks outside them get one of their own.
    if content.items.contains(where: { $0.project != nil }) {
      return try transaction.importProject(named: "No project", from: format.title)
    }
    if let place = content.items.first?.url?.pieces(separatedBy: "/"), format == .github, place.count >= 7 {
      return try transaction.importProject(named: place[place.count - 3], from: format.title)
    }
    do { return try transaction.projects.find(transaction.defaultProject()).id } catch let error as TransitError {
      throw TransitError(error.code, "This export names no project. Say which with -p NAME; it is created if need be.")
    }
  }
}

/// Turns the source's ids of blockers into task ids.
private enum Links {
  /// Returns how many links could not be made.
  static func resolve(_ items: [SourceItem], in tasks: inout [ImportedTask]) -> Int {
    var positions: [String: Int] = [:]
    for (position, item) in items.enumerated().reversed() {
      // Backlog.md's older files say task-12 for BACK-12, and a spreadsheet names a task by its title.
      for name in [item.title, item.id?.cut(at: "-").map { "task-" + $0.after }, item.id].compactMap({ $0 }) {
        positions[name.lowercased()] = position
      }
    }
    var edges = items.map { item in item.blockers.map { (name: $0, target: positions[$0.trimmed.lowercased()]) } }
    breakCycles(&edges)
    for (position, links) in edges.enumerated() where !links.isEmpty {
      let outside =
        items[position].ownID == nil ? [] : links.filter { $0.target == nil }.compactMap { RecordID($0.name) }
      tasks[position].record.blockedBy = Set(links.compactMap { $0.target.map { tasks[$0].record.id } } + outside)
        .sorted()
      let loose = items[position].ownID == nil ? links.filter { $0.target == nil }.map(\.name) : []
      if !loose.isEmpty { tasks[position].record.metadata["import.blockedBy"] = loose.joined(separator: ", ") }
    }
    return edges.joined().count { $0.target == nil }
  }

  /// Cuts each link that leads back into the path that reached it.
  private static func breakCycles(_ edges: inout [[(name: String, target: Int?)]]) {
    var isVisited = edges.map { _ in false }
    var isOnPath = edges.map { _ in false }
    for start in edges.indices where !isVisited[start] {
      var path = [(node: start, next: 0)]
      while let (node, next) = path.popLast() {
        isVisited[node] = true
        isOnPath[node] = next < edges[node].count
        guard isOnPath[node] else { continue }
        path.append((node, next + 1))
        guard let target = edges[node][next].target else { continue }
        if isOnPath[target] { edges[node][next].target = nil } else if !isVisited[target] { path.append((target, 0)) }
      }
    }
  }
}
