/// Something wrong with a stored file.
public struct FileProblem: Error, Sendable, Hashable, CustomStringConvertible {
  /// The file, relative to the root of the repository.
  public let path: String
  /// The line, counted from 1.
  public let line: Int
  /// What is wrong.
  public let cause: String

  package init(path: String, line: Int = 1, _ cause: String) {
    self.path = path
    self.line = line
    self.cause = cause
  }

  package init(path: String, _ error: ParseError) { self.init(path: path, line: error.line, error.cause) }

  /// The problem as `path:line: cause`.
  public var description: String { "\(path.printable):\(line): \(cause)" }

  /// What to do about a file that cannot be read.
  package var wayOut: String {
    if cause.hasPrefix("conflict markers") { return "Run: transit resolve" }
    if cause.hasPrefix("larger than") { return "To move its largest values out of it, run: transit resolve" }
    return "Mend the file, or bring back the committed one with: git restore \(path.printable.shellWord)"
  }

  package var error: TransitError { TransitError(.damagedFile, "\(self). \(wayOut)") }
}
