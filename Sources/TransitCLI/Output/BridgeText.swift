import TransitBridge
import TransitKit
import TransitTerminal

extension Bridge {
  func json(in projects: ProjectDirectory) -> JSON {
    [
      "forge": JSON(kind.rawValue), "repository": JSON(repository), "url": JSON(url), "projectId": JSON(projectID),
      "projectName": JSON(projects[projectID]?.name), "confirmed": .bool(isConfirmed),
    ]
  }
}

extension BridgeReport {
  /// A first sync can bring thousands of issues.
  private static let mostPulledLines = 20

  func json(isDryRun: Bool) -> JSON {
    let tasks = pulled.map { $0.json(direction: "pulled") } + pushed.map { $0.json(direction: "pushed") }
    return [
      "pulled": JSON(pulled.count), "pushed": JSON(pushed.count), "conflicts": JSON(conflicts.count),
      "dryRun": .bool(isDryRun), "changes": .array(tasks + unchanged.map { $0.json(direction: nil) }),
      "renames": JSON(renames), "warnings": JSON((conflicts + problems).map { $0.abridged() }),
    ]
  }

  func lines(isDryRun: Bool) -> [Line] {
    var lines = pulled.prefix(Self.mostPulledLines).map { $0.line(verb: isDryRun ? "Would pull" : "Pulled") }
    if pulled.count > Self.mostPulledLines {
      lines.append(Line("… and \(pulled.count - Self.mostPulledLines) more", .dim))
    }
    lines += pushed.map { $0.line(verb: isDryRun ? "Would push" : "Pushed") }
    lines += renames.map { Line($0) }
    lines += unchanged.map { Line("\($0.task.handle) is already \($0.issueName).") }
    guard !pulled.isEmpty || !pushed.isEmpty else { return lines.isEmpty ? [Line("Nothing to exchange.")] : lines }
    let counts = "\(pulled.count) pulled, \(pushed.count) pushed, \(conflicts.count.counted("conflict"))"
    return lines + [Line(isDryRun ? "A dry run: \(counts). Nothing was changed." : counts + ".")]
  }
}

extension BridgeReport.Change {
  func line(verb: String) -> Line {
    let subject =
      Line("\(verb) ") + Line(task.number == nil ? "" : task.handle + " ", .bold) + Line(task.name.shortened(to: 60))
    return subject + Line(" (\(issueName): \(parts.joined(separator: ", ")))", .dim)
  }

  fileprivate func json(direction: String?) -> JSON {
    [
      "direction": JSON(direction), "taskId": JSON(task.id), "displayId": JSON(task.number),
      "repository": JSON(repository), "issue": JSON(number), "url": JSON(url), "parts": JSON(parts),
    ]
  }
}
