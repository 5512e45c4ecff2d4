import TransitCore
import TransitSystem

/// Reads a Backlog.md folder.
enum BacklogReader {
  /// The folders with tasks, and what being in each says about a task. An id belongs to the first that has it.
  private static let folders: [(name: String, status: String?)] = [
    ("tasks", nil), ("completed", "Done"), ("drafts", "Draft"), ("archive/tasks", "Archived"),
    ("archive/drafts", "Archived"),
  ]

  static func read(folder path: String) throws -> SourceContent {
    let candidates = [path + "/backlog", path + "/.backlog", path]
    guard
      let root = candidates.first(where: { root in
        folders.contains { Files.status(root + "/" + $0.name)?.kind == .folder }
      })
    else {
      throw TransitError.invalid(
        "\(path.quoted) is a folder, but not one of Backlog.md or beads. Give the path of an exported file.")
    }
    func text(_ file: String) throws -> String { String(bytes: TextEncoding.utf8(try Source.read(root + "/" + file))) }
    let settings = FrontMatter(lines: try text("config.yml").withLineFeeds.lines[...])
    let project = settings.fields.first { $0.key.looseKey == "projectname" }?.values.first
    var content = SourceContent()
    for (folder, status) in folders {
      for entry in try Folder.entries(at: root + "/" + folder)
      where entry.name.lowercased().hasSuffix(".md") && entry.name.lowercased() != "readme.md" {
        let file = folder + "/" + entry.name
        guard entry.kind == .file else {
          content.passedOver["link or folder", default: 0] += 1
          continue
        }
        guard let matter = FrontMatter(document: try text(file)) else {
          content.invalid.append(("\(file.printable), line 1", "it has no front matter between two --- lines"))
          continue
        }
        var item = item(from: matter, at: "\(file.printable), line 1")
        item.project = project
        // What was put away unfinished has been given up.
        if let status,
          item.status == nil || (status == "Archived" && item.status.flatMap(Meanings.status)?.isTerminal != true)
        {
          item.keep("status", item.status)
          item.status = status
        }
        content.items.append(item)
      }
    }
    return content
  }

  private static func item(from matter: FrontMatter, at place: String) -> SourceItem {
    var item = SourceItem(at: place)
    for (key, values) in matter.fields {
      switch key.looseKey {
      case "id": item.id = values.first?.uppercased()
      case "title": item.title = values.first
      case "status": item.status = values.first
      case "type": item.type = values.first
      case "priority": item.priority = values.first
      case "labels": item.labels = values
      case "dependencies": item.blockers = values.flatMap(\.commaItems)
      case "createddate": item.created = values.first
      case "updateddate": item.updated = values.first
      case "assignee":
        let people = values.map { $0.removingPrefix("@") ?? $0 }
        item.assignee = people.first
        item.keep("assignees", people.count > 1 ? people.joined(separator: ", ") : nil)
      // That includes onStatusChange, a shell command, which is kept as text like any other.
      default: item.keep(key, values.joined(separator: ", "))
      }
    }
    let isMarker = { (line: String) in
      line.hasPrefix("<!--") && (line.hasSuffix(":BEGIN -->") || line.hasSuffix(":END -->"))
    }
    let body = matter.body.lines.filter { !isMarker($0.trimmed) }.joined(separator: "\n").trimmed
    item.description = (body.removingPrefix("## Description\n") ?? body).trimmed
    return item
  }
}
