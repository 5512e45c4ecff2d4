/// Which commits a log lists.
public struct LogFilter: Sendable, Hashable {
  /// Only commits that were written at this time or later.
  public var since: Timestamp?
  /// Only commits whose author's name or email, or whose actor, holds this text, in any case.
  public var author: String?
  /// The most commits to return.
  public var limit: Int?

  /// Creates a filter: `LogFilter { $0.author = "ann" }`.
  public init(_ configure: (inout LogFilter) -> Void = { _ in }) { configure(&self) }

  package func passes(date: Timestamp, names: [String?]) -> Bool {
    if let since, date < since { return false }
    guard let wanted = author?.lowercased().nonEmpty else { return true }
    return names.contains { $0?.lowercased().contains(wanted) == true }
  }
}
