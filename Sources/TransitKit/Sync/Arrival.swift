import TransitCore

/// What a merge brought in.
struct Arrival {
  /// How many of the store's files changed.
  var files = 0
  /// How many commits are new to the branch.
  var commits = 0
  var hasCode = false
  var overrides: [MergeOverride] = []
}
