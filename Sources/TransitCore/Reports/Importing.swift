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
  /// Any other CSV with a header row.
  public static let csv = ImportFormat("csv", "a spreadsheet")
  /// Transit's own JSON.
  public static let transit = ImportFormat("transit", "a Transit export")
  /// A Trello board's JSON.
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
  /// Asana's CSV.
  public static let asana = ImportFormat("asana", "Asana")
  /// The CSV of a Notion database.
  public static let notion = ImportFormat("notion", "Notion")
  /// Todoist's CSV.
  public static let todoist = ImportFormat("todoist", "Todoist")

  /// Every format of this release.
  public static let allCases = [
    beads, backlog, taskwarrior, github, jira, linear, csv, transit, trello, taskmaster, beans, ticket, gitlab, azure,
    asana, notion, todoist,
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
  /// Whether a new task takes the number in its old name, as T-222 for BACK-222, if that was never issued.
  public var keepsNumbers = false
  /// Whether to leave out bad records. Otherwise one of them stops the import.
  public var skipsInvalid = false
  /// Whether to only say what would happen.
  public var isDryRun = false

  /// Creates options: `ImportOptions { $0.project = "Website" }`.
  public init(_ configure: (inout ImportOptions) -> Void = { _ in }) { configure(&self) }
}

/// What an import did, and what it left out.
public struct ImportSummary: Sendable, Hashable {
  /// What one of the source's words was taken to mean.
  public struct Mapping<Meaning: Sendable & Hashable>: Sendable, Hashable {
    /// The word; nil for the records that had none.
    public let word: String?
    /// What those tasks were given.
    public let meaning: Meaning
    /// Whether the meaning came from something else than the word: a default, or a label.
    public let isInferred: Bool

    package init(_ word: String?, meaning: Meaning, isInferred: Bool) {
      self.word = word
      self.meaning = meaning
      self.isInferred = isInferred
    }
  }

  /// Where one column of a sheet went.
  public struct Column: Sendable, Hashable {
    /// Its header.
    public let header: String
    /// The field that it fed, as ``ImportOptions/columns`` names it, or `metadata`.
    public let field: String
    /// Whether the header left room for doubt. One of the ``ImportSummary/notes`` says why.
    public let isGuess: Bool

    package init(_ header: String, field: String, isGuess: Bool) {
      self.header = header
      self.field = field
      self.isGuess = isGuess
    }
  }

  /// A task that could not keep the number that its source gave it.
  public struct Renumbering: Sendable, Hashable {
    /// Its id at the source.
    public let oldName: String
    /// Its id here.
    public let taskID: RecordID
    /// Its number here; nil while it has none, as in a dry run.
    public package(set) var number: Int?

    package init(oldName: String, taskID: RecordID) {
      self.oldName = oldName
      self.taskID = taskID
    }
  }

  /// The format that was read.
  public let format: ImportFormat
  /// How many tasks are new.
  public package(set) var created = 0
  /// How many tasks of an earlier import have changed.
  public package(set) var updated = 0
  /// How many tasks of an earlier import are as they were.
  public package(set) var unchanged = 0
  /// How many fields changed both at the source and here. Ours stay, and the source's are kept as superseded.
  public package(set) var contested = 0
  /// The records that are not tasks, counted by the reason in words for a person.
  public package(set) var passedOver: [String: Int] = [:]
  /// Each bad record that was skipped, with its place and cause in words for a person.
  public package(set) var invalid: [String] = []
  /// How many tasks each status was mapped for.
  public package(set) var statuses: [Mapping<TaskStatus>: Int] = [:]
  /// How many tasks each type was mapped for.
  public package(set) var types: [Mapping<TaskType>: Int] = [:]
  /// How many blockers were in neither the source nor the store, or led into a cycle. They are kept as metadata.
  public package(set) var looseLinks = 0
  /// How many parents were in neither the source nor the store, or led into a cycle. They are kept as metadata.
  public package(set) var looseParents = 0
  /// How many due and start dates were ambiguous or unreadable. They are kept as metadata.
  public package(set) var looseDates = 0
  /// Each column of a sheet, in order. Other sources have none.
  public package(set) var columns: [Column] = []
  /// What was guessed, or may not be as the user expects, in words for a person.
  public package(set) var notes: [String] = []
  /// With ``ImportOptions/keepsNumbers``, the tasks whose number is not that of their old name.
  public package(set) var renumbered: [Renumbering] = []

  package init(format: ImportFormat) { self.format = format }

  /// How many records were left out, for any reason.
  public var skipped: Int { passedOver.values.reduce(invalid.count, +) }
}

/// A format that tasks can be exported in.
public struct ExportFormat: Sendable, Hashable {
  package enum Kind: String, Sendable, CaseIterable { case json, csv, markdown }

  package let kind: Kind

  package init(_ kind: Kind) { self.kind = kind }

  /// Each record as it is stored. Importing it into an empty store gives back the same files.
  public static let json = ExportFormat(.json)
  /// A row for each task, for a spreadsheet.
  public static let csv = ExportFormat(.csv)
  /// A document for people.
  public static let markdown = ExportFormat(.markdown)
}
