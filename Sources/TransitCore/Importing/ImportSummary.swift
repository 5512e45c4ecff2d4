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
  /// The workflow that the import gives the store; nil if it leaves that alone.
  public package(set) var workflow: Workflow?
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
