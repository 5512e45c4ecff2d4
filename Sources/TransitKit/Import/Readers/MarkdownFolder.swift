import TransitCore
import TransitSystem

/// A folder of Markdown files with front matter, one for each task.
struct MarkdownFolder {
  struct Document {
    /// Its name without the ending.
    let stem: String
    let place: String
    let matter: FrontMatter
  }

  let root: String

  /// The text of a file; empty if there is none.
  func text(of file: String) throws -> String { String(bytes: TextEncoding.utf8(try Source.read(root + "/" + file))) }

  func settings(in file: String) throws -> FrontMatter {
    FrontMatter(lines: try text(of: file).withLineFeeds.lines[...])
  }

  /// The documents in a subfolder, or in the root for an empty name. What is not one is noted in `content`.
  func documents(in folder: String, notingIn content: inout SourceContent) throws -> [Document] {
    var documents: [Document] = []
    for entry in try Folder.entries(at: root + "/" + folder)
    where entry.name.lowercased().hasSuffix(".md") && entry.name.lowercased() != "readme.md" {
      try Interruption.check()
      let file = folder.isEmpty ? entry.name : folder + "/" + entry.name
      let place = "\(file.printable), line 1"
      if entry.kind != .file {
        content.passedOver["link or folder", default: 0] += 1
      } else if let matter = FrontMatter(document: try text(of: file)) {
        documents.append(Document(stem: String(entry.name.dropLast(3)), place: place, matter: matter))
      } else {
        content.invalid.append((place, "it has no front matter between two --- lines"))
      }
    }
    return documents
  }
}

extension SourceItem {
  /// Takes the keys of front matter that the trackers agree on. Any other is kept, and a command is never run.
  init(_ document: MarkdownFolder.Document) {
    self.init(at: document.place)
    description = document.matter.body.trimmed
    for (key, values) in document.matter.fields {
      switch key.looseKey {
      case "id": id = values.first
      case "title": title = values.first
      case "status": status = values.first
      case "type": type = values.first
      case "priority": priority = values.first
      case "labels", "tags": labels += values
      case "dependencies", "deps", "blockedby": blockers += values.flatMap(\.commaItems)
      case "blocking": blocked += values.flatMap(\.commaItems)
      case "createddate", "createdat", "created": created = values.first
      case "updateddate", "updatedat": updated = values.first
      case "assignee": assign(values.map { $0.removingPrefix("@") ?? $0 })
      default: keep(key, values.joined(separator: ", "))
      }
    }
  }
}
