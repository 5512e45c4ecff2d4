import TransitCore
import TransitSystem

/// Reads a Backlog.md folder.
struct BacklogReader {
  /// The folders with tasks, and what being in each says about a task. An id belongs to the first that has it.
  private static let folders: [(name: String, status: String?)] = [
    ("tasks", nil), ("completed", "Done"), ("drafts", "Draft"), ("archive/tasks", "Archived"),
    ("archive/drafts", "Archived"),
  ]
  static let rootSettings = "backlog.config.yml"

  private let backlog: MarkdownFolder
  /// The project that the folder's own settings name, which are all that release 1.0 read.
  private let ownProject: String?
  private let project: String?

  /// Nil if there is no backlog at a path, or below it.
  init?(path: String) throws {
    let named = try MarkdownFolder(root: path).settings(in: Self.rootSettings)["backlogdirectory"]
    let candidates = ([named].compactMap { $0 } + ["backlog", ".backlog"]).map { path + "/" + $0 } + [path]
    func hasTasks(_ root: String) -> Bool {
      Self.folders.contains { Files.status(root + "/" + $0.name)?.kind == .folder }
    }
    guard let root = candidates.first(where: hasTasks) else {
      guard let named else { return nil }
      throw TransitError.invalid(
        "\(Self.rootSettings) names the folder \(named.quoted), which has no tasks. Give the path of the backlog folder."
      )
    }
    backlog = MarkdownFolder(root: root)
    ownProject = try backlog.settings(in: "config.yml")["projectname"]
    project = try Self.settings(above: root)?["projectname"] ?? ownProject
  }

  /// The settings at the root of the project, if they are about this folder.
  private static func settings(above root: String) throws -> FrontMatter? {
    guard let root = Files.realPath(root) else { return nil }
    var folder = root
    while folder.count > 1 {
      folder = folder.parentPath
      guard Files.exists(folder + "/" + rootSettings) else { continue }
      let settings = try MarkdownFolder(root: folder).settings(in: rootSettings)
      let names = settings["backlogdirectory"].map { [$0] } ?? ["backlog", ".backlog"]
      return names.contains { Files.realPath(folder + "/" + $0) == root } ? settings : nil
    }
    return nil
  }

  func read() throws -> SourceContent {
    var content = SourceContent()
    let milestones = try milestoneTitles()
    var seen: Set<String> = []
    var ids: [String: String] = [:]
    for (folder, status) in Self.folders {
      for document in try backlog.documents(in: folder, notingIn: &content) {
        var item = SourceItem(document)
        item.id = item.id?.uppercased()
        item.project = project
        readBody(document.matter.body, into: &item)
        if let name = item.plan.take(.milestone) {
          item.plan.add(milestones[name.lowercased()] ?? name, to: .milestone)
        }
        if let id = item.id, !seen.insert(id).inserted { item.metadata[OldName.reusedKey] = "true" }
        // What was put away unfinished has been given up.
        let isUnfinished = item.status.flatMap(Meanings.status)?.isTerminal != true
        if let status, item.status == nil || (status == "Archived" && isUnfinished) {
          item.keep("status", item.status)
          item.status = status
        }
        if project != ownProject {
          item.isProjectInferred = true
          item.cells = [("id", item.id ?? item.title), ("created", item.created), ("project", ownProject)].compactMap {
            header, text in text.map { (header, $0) }
          }
        }
        if !folder.hasSuffix("drafts"), let id = item.id, let number = Self.number(in: id) {
          ids[number] = ids[number] ?? id
        }
        content.items.append(item)
      }
    }
    let taskIDs = Set(ids.values)
    func meant(by name: String) -> String {
      taskIDs.contains(name.trimmed.uppercased()) ? name : Self.number(in: name).flatMap { ids[$0] } ?? name
    }
    for index in content.items.indices {
      content.items[index].blockers = content.items[index].blockers.map(meant)
      for parent in content.items[index].plan[.parent] {
        content.items[index].plan.add(
          content.items[index].plan.take(.parent, named: parent.name).map(meant), to: .parent, as: parent.name)
      }
    }
    return content
  }

  /// What stays of a task's id when the prefix or the padding changes: the 4.1 of `BACK-004.01`, `task-4.1` or `4.1`.
  ///
  /// Drafts, milestones and documents count on their own, so theirs is no task's number.
  static func number(in id: String) -> String? {
    let parts = id.trimmed.lowercased().pieces(separatedBy: "-")
    guard parts.count == 1 || !["draft", "m", "doc", "decision"].contains(parts[0]), let last = parts.last else {
      return nil
    }
    let numbers = last.pieces(separatedBy: ".").map { UInt32($0) }
    return numbers.contains(nil) ? nil : numbers.compactMap { $0.map(String.init) }.joined(separator: ".")
  }

  /// Newer tasks name a milestone by the id of its file.
  private func milestoneTitles() throws -> [String: String] {
    var ignored = SourceContent()
    var titles: [String: String] = [:]
    for folder in ["archive/milestones", "milestones"] {
      for document in try backlog.documents(in: folder, notingIn: &ignored) {
        if let id = document.matter["id"] { titles[id.lowercased()] = document.matter["title"] }
      }
    }
    return titles
  }

  private func readBody(_ body: String, into item: inout SourceItem) {
    var lines = body.lines
    if let start = lines.firstIndex(where: { $0.trimmed == "<!-- COMMENTS:BEGIN -->" }) {
      let end = lines[start...].firstIndex { $0.trimmed == "<!-- COMMENTS:END -->" } ?? lines.endIndex
      item.comments = Self.comments(in: lines[(start + 1)..<end].filter { !Self.isMarker($0) })
      let above = lines[..<start].lastIndex { !$0.trimmed.isEmpty }
      let heading = above.flatMap { lines[$0].trimmed.lowercased() == "## comments" ? $0 : nil }
      lines.removeSubrange((heading ?? start)..<end)
    }
    let text = lines.filter { !Self.isMarker($0) }.joined(separator: "\n").trimmed
    item.description = (text.removingPrefix("## Description\n") ?? text).trimmed
  }

  private static func isMarker(_ line: String) -> Bool {
    let text = line.trimmed
    return text.hasPrefix("<!--") && (text.hasSuffix(":BEGIN -->") || text.hasSuffix(":END -->"))
  }

  /// Each comment is a header and a text, and a `---` line ends both.
  private static func comments(in lines: [String]) -> [SourceItem.Comment] {
    var comments: [SourceItem.Comment] = []
    for part in lines.split(whereSeparator: { $0.trimmed == "---" }) {
      let filled = part.filter { !$0.trimmed.isEmpty }
      guard !filled.isEmpty else { continue }
      let text = part.joined(separator: "\n").trimmed
      if filled.allSatisfy({ ["author", "created", "index"].contains($0.cut(at: ":")?.before) }) {
        let header = FrontMatter(lines: filled[...])
        let author = header["author"].map { $0.removingPrefix("@") ?? $0 }
        comments.append(SourceItem.Comment(author: author, date: header["created"], text: ""))
      } else if let last = comments.indices.last {
        comments[last].text += comments[last].text.isEmpty ? text : "\n\n---\n\n" + text
      } else {
        comments.append(SourceItem.Comment(text: text))
      }
    }
    return comments
  }
}
