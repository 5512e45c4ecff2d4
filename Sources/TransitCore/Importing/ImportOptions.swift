/// How to import.
public struct ImportOptions: Sendable, Hashable {
  /// The format; nil to detect it.
  public var format: ImportFormat?
  /// The project for every task, which is created if need be.
  public var project: String?
  /// What tells this source from another whose ids and dates are the same.
  public var sourceName: String?
  /// What some of the source's statuses mean. Letter case, spaces, hyphens and underscores do not count.
  public var statuses: [String: TaskStatus] = [:]
  /// Whether the day comes first in a date such as 03/04/2026; nil if the source's own dates must show that.
  public var isDayFirst: Bool?
  /// The field that each of some columns of a sheet is for, by header: `["Tytuł": "title"]`.
  public var columns: [String: String] = [:]
  /// The sheet of a workbook to read; nil for the one that most looks like tasks.
  public var sheet: String?
  /// Whether a new task takes the number in its old name, as T-222 for BACK-222, if that was never issued.
  public var keepsNumbers = false
  /// Whether the source's own statuses and types become the workflow's. In ``statuses``, a category's name then says what a word is.
  public var keepsStatuses = false
  /// Whether to leave out bad records. Otherwise one of them stops the import.
  public var skipsInvalid = false
  /// Whether to only say what would happen.
  public var isDryRun = false

  /// Creates options: `ImportOptions { $0.project = "Website" }`.
  public init(_ configure: (inout ImportOptions) -> Void = { _ in }) { configure(&self) }
}
