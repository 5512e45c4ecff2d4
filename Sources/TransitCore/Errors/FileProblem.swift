/// Something wrong with a stored file.
public struct FileProblem: Error, Sendable, Hashable, CustomStringConvertible {
  /// The file, relative to the root of the repository.
  public let path: String
  /// The line, counted from 1.
  public let line: Int
  package let message: Message

  package init(path: String, line: Int = 1, _ message: Message) {
    self.path = path
    self.line = line
    self.message = message
  }

  package init(path: String, _ error: ParseError) { self.init(path: path, line: error.line, Message(error.cause)) }

  /// What is wrong.
  public var cause: String { message.plainText }

  /// The steps that the cause names.
  public var remedies: [Remedy] { message.remedies }

  /// The problem as `path:line: cause`.
  public var description: String { placed.plainText }

  package var placed: Message { "\(path.printable):\(line): \(message)" }

  /// What to do about a file that cannot be read.
  package var wayOut: Message {
    if cause.hasPrefix("conflict markers") || cause.hasPrefix(StampOwner.cause) { return "\(step: .resolve)" }
    if cause.hasPrefix("larger than") { return "To move its largest values out of it, \(step: .resolve)" }
    return "Mend the file, or to bring back the committed one, \(step: .runRiskyGit, "restore", path)"
  }

  package var error: TransitError { error(under: nil) }
}

/// The same for a file of a shared board, whose folder is given: the user's own git and paths do not lead there.
extension FileProblem {
  package func placed(under board: String?) -> Message { board.map { "\($0.printable)/\(placed)" } ?? placed }

  package func wayOut(under board: String?) -> Message {
    guard let board else { return wayOut }
    return "Mend the file, or to bring back the committed one, \(step: .runRiskyGit, "-C", board, "restore", path)"
  }

  package func error(under board: String?) -> TransitError {
    TransitError(.damagedFile, advising: "\(placed(under: board)). \(wayOut(under: board))")
  }
}
