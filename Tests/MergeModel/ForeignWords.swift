import TransitCore

/// A workflow that shares no word with the default one. The oracle goes by the default's words, which these translate.
package enum ForeignWords {
  private static let statuses = [
    ("idea", "inbox", "backlog"), ("planning", "shaping", "backlog"), ("spec", "drafted", "backlog"),
    ("ready-for-implementation", "queued", "ready"), ("in-progress", "building", "working"),
    ("ready-for-review", "checking", "review"),
    ("done", "shipped", "done"), ("abandoned", "dropped", "abandoned"),
  ]
  private static let types = [
    ("feature", "story"), ("bug", "defect"), ("chore", "upkeep"), ("research", "spike"), ("documentation", "writing"),
  ]

  /// Each of its words, by the default's.
  package static let words = Dictionary(uniqueKeysWithValues: statuses.map { ($0.0, $0.1) } + types)

  package static var workflow: JSON {
    [
      "prefix": "WEB", "types": JSON(types.map(\.1)),
      "statuses": .array(statuses.map { ["name": .string($0.1), "category": .string($0.2)] }),
    ]
  }

  /// The default's word for one of either workflow.
  static func usual(for word: String) -> String { words.first { $0.value == word }?.key ?? word }
}
