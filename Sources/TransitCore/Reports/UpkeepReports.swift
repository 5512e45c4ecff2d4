/// The result of validating a store's files.
public struct CheckReport: Sendable, Hashable {
  /// What makes the check fail.
  public package(set) var errors: [FileProblem] = []
  /// What is odd, but can come from an ordinary merge and does no harm.
  public package(set) var warnings: [FileProblem] = []
  /// How many tasks were read.
  public package(set) var taskCount = 0
  /// How many projects were read.
  public package(set) var projectCount = 0
  /// How many comments were read.
  public package(set) var commentCount = 0

  package init() {}
}

/// Something wrong with a clone.
public struct DoctorFinding: Sendable, Hashable {
  /// Whether the doctor can mend it.
  public let isFixable: Bool
  /// Whether the doctor has mended it.
  public let isFixed: Bool
  package let diagnosis: Message
  package let treatment: Message

  package init(_ diagnosis: Message, _ treatment: Message, isFixable: Bool, isFixed: Bool) {
    self.diagnosis = diagnosis
    self.treatment = treatment
    self.isFixable = isFixable
    self.isFixed = isFixed
  }

  /// What is wrong.
  public var problem: String { diagnosis.plainText }
  /// What the doctor does about it, or what the user must do.
  public var advice: String { treatment.plainText }
  /// The steps that the advice names.
  public var remedies: [Remedy] { treatment.remedies }
}

/// What became of the files that git left conflicted.
public struct ConflictResolution: Sendable, Hashable {
  /// The files that are now merged and staged.
  public let resolved: [String]
  /// The git operation that the user still has to finish, such as "rebase".
  public let operation: String?

  package init(resolved: [String], operation: String?) {
    self.resolved = resolved
    self.operation = operation
  }
}

/// What an upgrade of a store's format did.
public struct UpgradeReport: Sendable, Hashable {
  /// The format that the store had.
  public let formerFormat: Int
  /// The format that it has now.
  public let format: Int
  /// How many files were written; 0 if there was nothing to do.
  public package(set) var changedFiles = 0
  /// How many tasks took a parent from imported metadata.
  public package(set) var parents = 0
  /// How many milestones were created from imported metadata.
  public package(set) var milestones = 0
  /// How many tasks took a due date from imported metadata.
  public package(set) var dueDates = 0
  /// How many imported parents stay in metadata, because they name no one task or would close a cycle.
  public package(set) var parentsLeft = 0
  /// How many imported due dates stay in metadata, because they are ambiguous or unreadable.
  public package(set) var dueDatesLeft = 0
  /// How many values of keys that the new format has a use for moved into metadata.
  public package(set) var keptValues = 0

  package init(formerFormat: Int, format: Int) {
    self.formerFormat = formerFormat
    self.format = format
  }
}
