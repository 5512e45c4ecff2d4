/// The names of a store's files, relative to the root of the repository.
package enum StorePath {
  package static let root = ".transit"
  package static let config = ".transit/config.json"
  package static let attributes = ".transit/.gitattributes"
  package static let projects = ".transit/projects"
  package static let milestones = ".transit/milestones"
  package static let sprints = ".transit/sprints"
  package static let workflow = ".transit/workflow.json"
  package static let tasks = ".transit/tasks"
  package static let recordFolders = [projects, milestones, sprints, tasks]
  package static let views = ".transit/views"
  /// Holds the content of attachments, each under its hash.
  package static let attachments = ".transit/attachments"
  /// Keeps git from changing the line ends of those.
  package static let attachmentAttributes = ".transit/attachments/.gitattributes"
  /// Holds values that a merge made too large for their record and that no comment can hold.
  package static let overflow = ".transit/overflow"
  /// On a shared board, notes which task changes of code branches have been taken in.
  package static let taken = ".transit/taken"
  /// In a working tree of the code, holds the changes that could not be committed to the store where they were made.
  package static let outbox = ".transit/outbox"
  /// Notes which of those have been taken in, where their own files are not the store's to remove.
  package static let receipts = ".transit/receipts"
  /// Lists the shared boards that the store has been moved back from.
  package static let unshared = ".transit/unshared"
  package static let commentsSuffix = ".comments"
  /// How many folders deep a record may lie below `tasks`, `projects` or `milestones`.
  package static let maximumDepth = 8
  static let slugLength = 40
  /// A view's file ends in a hyphen, its whole id and `.json`.
  package static let viewEndingLength = 42

  package enum Kind: Sendable { case task, project, milestone, sprint, comment }

  /// What a file holds, judged by its path; nil if it is not a record.
  package static func kind(of path: String) -> Kind? {
    let names = path.pieces(separatedBy: "/")
    guard names.count >= 3, names.count <= 3 + maximumDepth, names[0] == root, isRecordName(names[names.count - 1]),
      !names.dropFirst().contains(where: isHidden)
    else { return nil }
    if names[1] == "projects" { return .project }
    if names[1] == "milestones" { return .milestone }
    if names[1] == "sprints" { return .sprint }
    guard names[1] == "tasks" else { return nil }
    guard let folder = names.dropLast().firstIndex(where: isCommentFolder) else { return .task }
    return folder == names.count - 2 ? .comment : nil
  }

  /// Whether a file is one that Transit writes.
  package static func isOwn(_ path: String) -> Bool {
    kind(of: path) != nil || [config, attributes, attachmentAttributes, unshared, workflow].contains(path)
      || isAttachment(path)
      || [overflow, taken].contains(path.parentFolder)
      || isView(path) || path.parentFolder.parentFolder == receipts
  }

  package static func ofAttachment(_ hash: String) -> String { attachments + "/" + hash }

  package static func isAttachment(_ path: String) -> Bool {
    guard let hash = path.removingPrefix(attachments + "/") else { return false }
    return hash.utf8.count == 40 && hash.utf8.allSatisfy { $0.hexValue != nil }
  }

  package static func isView(_ path: String) -> Bool {
    path.parentFolder == views && isRecordName(String(path.dropFirst(views.count + 1)))
  }

  /// Editors' swap and lock files start with a dot, as do Transit's own temporary files.
  package static func isHidden(_ name: String) -> Bool { name.utf8.first == .period }
  package static func isRecordName(_ name: String) -> Bool { name.hasSuffix(".json") && !isHidden(name) }
  package static func isCommentFolder(_ name: String) -> Bool { name.hasSuffix(commentsSuffix) }

  package static func folder(forTask id: RecordID) -> String { "\(tasks)/\(id.shard)" }

  /// The path of a new task file. Should that be taken, `inFull` gives one with the whole id.
  package static func of(_ task: TaskRecord, inFull: Bool = false) -> String {
    "\(folder(forTask: task.id))/\(slug(task.name, fallback: "task"))-\(suffix(task.id, inFull)).json"
  }

  package static func of(_ project: Project, inFull: Bool = false) -> String {
    "\(projects)/\(slug(project.name, fallback: "project"))-\(suffix(project.id, inFull)).json"
  }

  package static func of(_ milestone: Milestone, inFull: Bool = false) -> String {
    "\(milestones)/\(slug(milestone.name, fallback: "milestone"))-\(suffix(milestone.id, inFull)).json"
  }

  package static func of(_ sprint: Sprint, inFull: Bool = false) -> String {
    "\(sprints)/\(slug(sprint.name, fallback: "sprint"))-\(suffix(sprint.id, inFull)).json"
  }

  /// The path of a new comment on the task that is stored at `taskPath`.
  package static func of(_ comment: TaskComment, taskPath: String, inFull: Bool = false) -> String {
    let time = comment.creationDate.description.prefix(19).filter { $0 != "-" && $0 != ":" }
    let stem = taskPath.pieces(separatedBy: "/").last?.removingSuffix(".json") ?? "task"
    let ending = "-" + comment.taskID.short
    // The id in the folder's name keeps the comments with their task when someone renames its file.
    let name = stem.hasSuffix(ending) ? stem : slug(stem, fallback: "task") + ending
    return "\(folder(forTask: comment.taskID))/\(name)\(commentsSuffix)/\(time)Z-\(suffix(comment.id, inFull)).json"
  }

  /// Whether the comments in a folder count for a task: the folder is named after its file, or after its id.
  package static func folder(_ path: String, holdsCommentsOf id: RecordID, storedAt taskPath: String) -> Bool {
    if path.removingSuffix(commentsSuffix) == taskPath.removingSuffix(".json") { return true }
    guard let name = path.removingPrefix(folder(forTask: id) + "/") else { return false }
    return !name.utf8.contains(.slash) && name.hasSuffix("-\(id.short)\(commentsSuffix)")
  }

  private static func suffix(_ id: RecordID, _ inFull: Bool) -> String { inFull ? "\(id)-\(id.short)" : id.short }

  /// Up to 40 lower-case ASCII letters, digits and hyphens.
  package static func slug(_ name: String, fallback: String) -> String {
    var slug = ""
    var needsHyphen = false
    for scalar in name.prefix(200).lowercased().unicodeScalars {
      guard let letters = plainLetters(scalar) else {
        needsHyphen = !slug.isEmpty
        continue
      }
      if letters.isEmpty { continue }
      slug += needsHyphen ? "-" + letters : letters
      needsHyphen = false
    }
    let cut = String(slug.prefix(slugLength))
    return (cut.removingSuffix("-") ?? cut).nonEmpty ?? fallback
  }

  /// The ASCII that stands for a character: empty if it is dropped, nil if it separates words.
  private static func plainLetters(_ scalar: Unicode.Scalar) -> String? {
    if scalar.isASCII { return UInt8(scalar.value).isASCIIAlphanumeric ? String(scalar) : scalar == "'" ? "" : nil }
    if scalar == "’" || (0x300...0x36F).contains(scalar.value) { return "" }
    if scalar == "ß" { return "ss" }
    // The Unicode name spells out the base: LATIN SMALL LETTER E WITH ACUTE, LATIN SMALL LIGATURE OE.
    let words = scalar.properties.name?.split(separator: " ") ?? []
    guard words.count >= 4, words[0] == "LATIN", words[3].count <= 2 else { return nil }
    return words[3].lowercased()
  }
}

extension String {
  fileprivate var parentFolder: String { pieces(separatedBy: "/").dropLast().joined(separator: "/") }
}
