/// How far a write or a sync has got.
public struct StoreProgress: Sendable, Hashable {
  /// What is being done. Later releases may add stages, so a `switch` needs a default.
  public struct Stage: Sendable, Hashable, RawRepresentable {
    /// A stable name, such as `fetching`.
    public let rawValue: String

    /// Creates a stage from its name.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// An import has read its source, and is turning records into tasks.
    public static let preparing = Stage(rawValue: "preparing")
    /// Asking the counter for numbers.
    public static let numbering = Stage(rawValue: "numbering")
    /// Writing the files.
    public static let writing = Stage(rawValue: "writing")
    /// Writing git's objects.
    public static let committing = Stage(rawValue: "committing")
    /// Updating git's index.
    public static let staging = Stage(rawValue: "staging")
    /// Reading the code's history for the first time. It is over when `completed` reaches `total`.
    public static let indexing = Stage(rawValue: "indexing")
    /// Fetching from the remote.
    public static let fetching = Stage(rawValue: "fetching")
    /// Merging what was fetched.
    public static let merging = Stage(rawValue: "merging")
    /// Pushing to the remote.
    public static let pushing = Stage(rawValue: "pushing")
  }

  /// What is being done.
  public let stage: Stage
  /// How many of the stage's items are done.
  public let completed: Int
  /// How many items the stage has; nil if it does not count them.
  public let total: Int?

  package init(_ stage: Stage, completed: Int, total: Int?) {
    self.stage = stage
    self.completed = completed
    self.total = total
  }
}
