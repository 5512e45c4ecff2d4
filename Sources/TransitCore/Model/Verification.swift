/// A command that someone has run on a task's code, and how it ended. It is that person's word.
public struct Verification: Sendable, Hashable {
  /// What a verification says of the code as it is now.
  public enum State: String, Sendable, CaseIterable {
    /// The command succeeded on this code.
    case passed
    /// It did not.
    case failed
    /// The task's branch holds other code by now.
    case stale
  }

  /// The command, as a shell would take it. Transit never runs it again.
  public let command: String
  /// Its exit status.
  public let status: Int
  /// Who ran it.
  public let actor: String
  /// When it ended.
  public let date: Timestamp
  /// The hash of the code as it stood, without the task files.
  public var code: String { codes[0] }
  /// The branch that was checked out; nil if there was none.
  public package(set) var branch: String?

  /// That hash, and those of other code that counts as the same.
  package var codes: [String]
  /// The code's repository, if that is not the store's.
  package var repository: String?
  /// Where the work left the default branch, and a hash of the files that it has changed since.
  package var base: String?
  package var change: String?
  /// The hashes of the task's other branches that did not count, since their work was merged or set aside.
  package var passedOver: [String] = []

  private static let longestCommand = 2000

  package init(command: String, status: Int, actor: String, date: Timestamp, code: String) {
    self.command = command.printable.trimmed.shortened(to: Self.longestCommand)
    self.status = status
    self.actor = actor
    self.date = date
    codes = [code]
  }

  /// A task's file holds it as one line, so that it merges as a whole.
  package var line: String {
    let facts: [(String, String?)] = [
      ("status", String(status)), ("date", date.description), ("actor", actor), ("code", codes.joined(separator: ",")),
      ("branch", branch), ("repo", repository), ("base", base), ("change", change),
      ("over", passedOver.joined(separator: ",").nonEmpty),
    ]
    let words = facts.compactMap { key, value in
      value.map { key + "=" + $0.replacing("%", with: "%25").replacing(" ", with: "%20") }
    }
    return words.joined(separator: " ") + " -- " + command
  }

  /// Nil if the line is not one.
  package init?(line: String?) {
    guard let line, let gap = line.firstRange(of: " -- ") else { return nil }
    let pairs = String(line[..<gap.lowerBound]).pieces(separatedBy: " ").compactMap { $0.cut(at: "=") }
    let facts = Dictionary(pairs.map { ($0, $1.replacing("%20", with: " ").replacing("%25", with: "%")) }) { $1 }
    guard let status = facts["status"].flatMap({ Int($0) }), let date = facts["date"].flatMap({ Timestamp($0) }),
      let codes = facts["code"]?.nonEmpty?.pieces(separatedBy: ",")
    else { return nil }
    self.init(
      command: String(line[gap.upperBound...]), status: status, actor: facts["actor"] ?? "", date: date, code: "")
    self.codes = codes
    (branch, repository, base, change) = (facts["branch"], facts["repo"], facts["base"], facts["change"])
    passedOver = facts["over"]?.pieces(separatedBy: ",") ?? []
  }

  /// How it ended, as long as the code is the same.
  package var outcome: State { status == 0 ? .passed : .failed }

  /// For a person.
  package var summary: String {
    "\(command.shortened(to: 120)) \(status == 0 ? "passed" : "failed with the status \(status)") for \(actor), on the code \(code.prefix(7))"
  }
}

extension TaskRecord {
  /// The latest command that was run to verify it.
  public var verification: Verification? { Verification(line: values[.verification].text) }
}

extension TaskSummary {
  /// The latest command that was run to verify it.
  public var verification: Verification? { Verification(line: values[.verification].text) }
}
