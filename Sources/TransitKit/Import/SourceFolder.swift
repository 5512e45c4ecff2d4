import TransitCore
import TransitSystem

/// A tracker's own folder, or a project that has one.
struct SourceFolder {
  /// The formats that are never one file.
  static let formats: [ImportFormat] = [.backlog, .beans, .ticket]

  let path: String

  /// Reads the tracker that is named, or else the first that is found.
  func read(format named: ImportFormat?) throws -> Source {
    let candidates = named.map { [$0] } ?? [.beads, .backlog, .taskmaster, .beans, .ticket]
    let found = try candidates.compactMap { format in
      try reader(for: format, isNamed: named != nil).map { (format: format, read: $0) }
    }
    guard let first = found.first else {
      let wanted = named?.title ?? "beads, Backlog.md, Task Master, beans or ticket"
      throw TransitError.invalid(
        "\(path.quoted) is a folder, but not one of \(wanted). Give the path of an exported file.")
    }
    var source = try first.read()
    for other in found.dropFirst() {
      source.content.notes.append(
        "The folder has tasks of \(other.format.title) too. To import those, name the format \(other.format.rawValue).")
    }
    return source
  }

  private func reader(for format: ImportFormat, isNamed: Bool) throws -> (() throws -> Source)? {
    switch format {
    case .backlog:
      // Task Master has a folder called "tasks" too.
      guard isNamed || !Files.exists(path + "/tasks/tasks.json"), let backlog = try BacklogReader(path: path) else {
        return nil
      }
      return { Source(format: format, content: try backlog.read()) }
    case .taskmaster:
      let files = [".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json"].map { path + "/" + $0 }
      return files.first(where: Files.exists).map { file in { try Source(Source.read(file), format: format) } }
    case .beans:
      guard let folder = markdownFolder(".beans", isNamed: isNamed) else { return nil }
      return { Source(format: format, content: try BeansReader.read(folder)) }
    case .ticket:
      guard let folder = markdownFolder(".tickets", isNamed: isNamed) else { return nil }
      return { Source(format: format, content: try TicketReader.read(folder)) }
    default:
      guard let beads = BeadsFolder(at: path) else { return nil }
      return {
        try beads.refuseUnlessExported()
        return try Source(Source.read(beads.export), format: format)
      }
    }
  }

  private func markdownFolder(_ name: String, isNamed: Bool) -> MarkdownFolder? {
    if let inner = Files.realPath(path + "/" + name), Files.exists(inner) { return MarkdownFolder(root: inner) }
    guard let own = Files.realPath(path), isNamed || [name, String(name.dropFirst())].contains(own.lastPathName) else {
      return nil
    }
    return MarkdownFolder(root: own)
  }
}
