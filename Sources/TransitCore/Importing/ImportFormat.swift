/// A format that can be imported. Later releases may add formats, so a `switch` needs a default.
public struct ImportFormat: Sendable, Hashable, RawRepresentable, CaseIterable {
  /// Its name, such as `jira`.
  public let rawValue: String
  /// What a sentence calls it.
  public let title: String

  /// The JSON lines of beads.
  public static let beads = ImportFormat("beads", "beads")
  /// A Backlog.md folder.
  public static let backlog = ImportFormat("backlog", "Backlog.md")
  /// Taskwarrior's JSON.
  public static let taskwarrior = ImportFormat("taskwarrior", "Taskwarrior")
  /// GitHub issues as JSON.
  public static let github = ImportFormat("github", "GitHub issues")
  /// Jira's CSV.
  public static let jira = ImportFormat("jira", "Jira")
  /// Linear's CSV.
  public static let linear = ImportFormat("linear", "Linear")
  /// Any other CSV or workbook with a header row.
  public static let csv = ImportFormat("csv", "a spreadsheet")
  /// Transit's own JSON.
  public static let transit = ImportFormat("transit", "a Transit export")
  /// The JSON of a Trello board or card.
  public static let trello = ImportFormat("trello", "Trello")
  /// Task Master's `tasks.json`.
  public static let taskmaster = ImportFormat("taskmaster", "Task Master")
  /// A `.beans` folder.
  public static let beans = ImportFormat("beans", "beans")
  /// A `.tickets` folder.
  public static let ticket = ImportFormat("ticket", "ticket")
  /// GitLab's CSV.
  public static let gitlab = ImportFormat("gitlab", "GitLab")
  /// The CSV of Azure DevOps.
  public static let azure = ImportFormat("azure", "Azure DevOps")
  /// Asana's CSV or JSON.
  public static let asana = ImportFormat("asana", "Asana")
  /// The CSV of a Notion database.
  public static let notion = ImportFormat("notion", "Notion")
  /// Todoist's CSV.
  public static let todoist = ImportFormat("todoist", "Todoist")
  /// A checklist in Markdown.
  public static let markdown = ImportFormat("markdown", "a checklist")
  /// The lines of a `todo.txt`.
  public static let todotxt = ImportFormat("todotxt", "todo.txt")

  /// Every format of this release.
  public static let allCases = [
    beads, backlog, taskwarrior, github, jira, linear, csv, transit, trello, taskmaster, beans, ticket, gitlab, azure,
    asana, notion, todoist, markdown, todotxt,
  ]

  /// The format with a name; nil if there is none.
  public init?(rawValue: String) {
    guard let format = Self.allCases.first(where: { $0.rawValue == rawValue }) else { return nil }
    self = format
  }

  private init(_ name: String, _ title: String) {
    rawValue = name
    self.title = title
  }
}

extension ImportFormat: Vocabulary {
  package static var noun: String { "format" }
  package static var errorCode: TransitError.Code { .invalidInput }
}
