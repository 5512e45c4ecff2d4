/// What a commit says about the changes in it.
struct CommitMessage {
  var subject: String
  var body: [String] = []

  init(_ subject: String) { self.subject = subject }

  /// One change is the subject. Several are counted in the subject, and the first of them listed below it.
  init(changes: [(verb: String, text: String)], total: Int) {
    let verbs = Set(changes.map(\.verb))
    guard total != 1 || changes.isEmpty else {
      self.init(changes[0].text)
      return
    }
    let isUniform = verbs.count == 1 && ["add", "move", "edit", "number"].contains(changes[0].verb)
    self.init(isUniform ? "\(changes[0].verb) \(total) tasks" : "make \(total.counted("change"))")
    body = changes.map { "- " + $0.text } + (total > changes.count ? ["- and \(total - changes.count) more"] : [])
  }

  func text(prefix: String?) -> String {
    let first = [prefix?.trimmed.nonEmpty, subject].compactMap { $0 }.joined(separator: " ")
    return ([first] + (body.isEmpty ? [] : [""] + body)).joined(separator: "\n")
  }

  static func describe(from old: TaskRecord?, to new: TaskRecord) -> (verb: String, text: String) {
    let name = "(\(inert(new.name)))"
    guard let old else { return ("add", "add \(new.handle) \(name)") }
    if old.status != new.status { return ("move", "move \(new.handle) to \(new.status.rawValue) \(name)") }
    if old.number != new.number { return ("number", "number \(old.handle) as \(new.handle) \(name)") }
    return ("edit", "edit \(new.handle) \(name)")
  }

  static func describe(from old: Project?, to new: Project) -> (verb: String, text: String) {
    let verb =
      old == nil ? "add" : old?.isArchived == new.isArchived ? "edit" : new.isArchived ? "archive" : "unarchive"
    return ("project", "\(verb) project \(inert(new.name))")
  }

  /// A user's text with look-alikes for the characters by which forges and CI read commands in a commit message:
  /// `fixes #12`, `Closes T-4`, an issue's URL, `[skip ci]`, `***NO_CI***` and `@someone`.
  static func inert(_ text: String) -> String {
    let scalars = Array(text.printable.shortened(to: 60).unicodeScalars.prefix(200))
    let inert = scalars.indices.map { index -> Unicode.Scalar in
      let next = index + 1 < scalars.count ? scalars[index + 1] : " "
      switch scalars[index] {
      case "#": return "＃"
      case "@": return "＠"
      case "[": return "("
      case "]": return ")"
      case "*": return "∗"
      case ":" where next == "/": return "꞉"
      case "-" where ("0"..."9").contains(next) && index > 0 && scalars[index - 1].properties.isAlphabetic: return "‑"
      default: return scalars[index]
      }
    }
    return String(String.UnicodeScalarView(inert))
  }
}
