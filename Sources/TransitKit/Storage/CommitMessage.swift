import TransitCore
import TransitGit

/// What a commit says about the changes in it.
package struct CommitMessage {
  package var subject: String
  package var body: [String] = []
  /// Lines for programs, at the end.
  var trailers: [String] = []
  /// Nil for the user, now.
  var author: Signature?

  /// The end of a subject that keeps a forge from building the commit.
  static let skipCI = " [skip ci]"

  package init(_ subject: String) { self.subject = subject }

  /// One change is the subject. Several are counted in the subject, and the first of them listed below it.
  package init(changes: [(verb: String, text: String)], total: Int) {
    let verbs = Set(changes.map(\.verb))
    guard total != 1 || changes.isEmpty else {
      self.init(changes[0].text)
      return
    }
    let isUniform = verbs.count == 1 && ["add", "move", "edit", "number"].contains(changes[0].verb)
    self.init(isUniform ? "\(changes[0].verb) \(total) tasks" : "make \(total.counted("change"))")
    body = changes.map { "- " + $0.text } + (total > changes.count ? ["- and \(total - changes.count) more"] : [])
  }

  package func text(prefix: String?) -> String {
    let first = [prefix?.trimmed.nonEmpty, subject].compactMap { $0 }.joined(separator: " ")
    return ([first] + (body.isEmpty ? [] : [""] + body) + (trailers.isEmpty ? [] : [""] + trailers)).joined(
      separator: "\n")
  }

  package static func describe(from old: TaskRecord?, to new: TaskRecord) -> (verb: String, text: String) {
    let name = "(\(inert(new.name)))"
    guard let old else { return ("add", "add \(new.handle) \(name)") }
    if old.status != new.status { return ("move", "move \(new.handle) to \(new.status.rawValue) \(name)") }
    if old.number != new.number { return ("number", "number \(old.handle) as \(new.handle) \(name)") }
    return ("edit", "edit \(new.handle) \(name)")
  }

  package static func describe(from old: Project?, to new: Project) -> (verb: String, text: String) {
    let verb =
      old == nil ? "add" : old?.isArchived == new.isArchived ? "edit" : new.isArchived ? "archive" : "unarchive"
    return ("project", "\(verb) project \(inert(new.name))")
  }

  package static func describe(from old: Milestone?, to new: Milestone) -> (verb: String, text: String) {
    let ending = old == nil || old?.status == new.status ? "" : " to \(inert(new.status.rawValue))"
    let verb = old == nil ? "add" : ending.isEmpty ? "edit" : "move"
    return ("milestone", "\(verb) milestone \(inert(new.name))\(ending)")
  }

  /// A user's text with look-alikes for the characters by which forges and CI read commands in a commit message:
  /// `fixes #12`, `Closes T-4`, an issue's URL, `[skip ci]`, `***NO_CI***` and `@someone`.
  package static func inert(_ text: String) -> String {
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

/// What a message says about where a commit's changes came from.
extension CommitMessage {
  private static let sourceTrailer = "Transit-From: "

  /// For `sync --from`. A trailer names the source, which cannot be a parent if its code is not to count as merged.
  package init(taking source: ObjectID, named name: String) {
    self.init(takingFrom: name)
    body = [Self.sourceTrailer + source.description]
  }

  package init(takingFrom name: String) { self.init("take task changes from " + Self.inert(name)) }

  package static func source(in message: String) -> ObjectID? {
    message.lines.compactMap { $0.removingPrefix(sourceTrailer) }.last.flatMap { ObjectID($0) }
  }
}

/// Which actor made a change. Agents often share one git identity, so the author does not tell.
extension CommitMessage {
  private static let actorTrailer = "Transit-Actor: "

  package mutating func name(actor: String) { trailers.append(Self.actorTrailer + Self.word(for: actor)) }

  package static func actor(in message: String) -> String? {
    message.lines.compactMap { $0.removingPrefix(actorTrailer) }.last.map(actor(from:))
  }

  /// A name as one word in which no forge can read a command. Other bytes are written as in a URL.
  package static func word(for actor: String) -> String {
    String(
      bytes: actor.utf8.flatMap { byte in
        byte.isASCIIAlphanumeric || byte > .delete || "-._".utf8.contains(byte)
          ? [byte] : ("%" + String(byte, width: 2, radix: 16)).bytes
      })
  }

  package static func actor(from word: String) -> String {
    let pieces = word.bytes.split(separator: UInt8(ascii: "%"), omittingEmptySubsequences: false)
    let decoded = pieces.dropFirst().flatMap { piece in
      UInt8(String(bytes: piece.prefix(2)), radix: 16).map { [$0] + piece.dropFirst(2) } ?? Array(piece)
    }
    return String(bytes: pieces[0] + decoded)
  }
}

/// Which commits the bridge to a forge made. They record what happened there, so an undo passes over them.
extension CommitMessage {
  private static let bridgeTrailer = "Transit-Bridge: "

  package init(bridging count: Int, with repository: String, on forge: String) {
    self.init("bridge \(count.counted("task")) with \(Self.inert(repository))")
    trailers = [Self.bridgeTrailer + forge]
  }

  static func isOfBridge(_ message: String) -> Bool { message.lines.contains { $0.hasPrefix(bridgeTrailer) } }
}

/// An upgrade that came with the first write to a store is no change of the user's, so an undo passes over it.
extension CommitMessage {
  private static let upgradeTrailer = "Transit-Upgrade: first write"

  package init(upgradingTo format: Int, wasAsked: Bool) {
    self.init("upgrade the store to format \(format)")
    trailers = wasAsked ? [] : [Self.upgradeTrailer]
  }

  static func isOfUnaskedUpgrade(_ message: String) -> Bool { message.lines.contains(upgradeTrailer) }
}
