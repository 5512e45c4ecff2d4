import TransitCore

extension StoreView {
  /// The tasks that hold every word, best match first unless the query has an order.
  package func search(_ words: String, within query: TaskQuery) throws -> [TaskSummary] {
    let scores = try Searcher(in: self).scores(for: words)
    var tasks = (query.order ?? .updated).sorted(try unordered(query, among: Set(scores.keys)))
    if query.order == nil {
      let ranks = tasks.indices.map { (scores[tasks[$0].id] ?? 0, $0) }
      tasks = ranks.sorted(by: <).map { tasks[$0.1] }
    }
    return query.limited(tasks)
  }
}

/// Searches the text of one view's tasks, any number of times.
final class Searcher {
  private let view: StoreView
  private var index: SearchIndex?
  /// The tasks that are in no working file: those of other branches, or of another commit.
  private var unindexed: [(TaskRecord, [TaskComment])]?

  init(in view: StoreView) { self.view = view }

  /// The score is lower for a better match. A task's number counts as one of its words, and as the best of them.
  func scores(for words: String, asPhrase: Bool = false) throws -> [RecordID: Double] {
    var scores = try textScores(for: SearchText.query(words, asPhrase: asPhrase))
    guard !asPhrase else { return scores }
    let all = words.split(whereSeparator: \.isWhitespace).map(String.init)
    for word in Set(all.prefix(64)) {
      guard let reference = try? TaskReference(parsing: word) else { continue }
      // A damaged file holds no words.
      let named = ((try? view.source.tasks(fitting: reference)) ?? []).map(\.record.id)
      let others = SearchText.query(all.filter { $0 != word }.joined(separator: " "))
      let withOthers = others == nil || named.isEmpty ? nil : try textScores(for: others)
      for id in named where withOthers.map({ $0[id] != nil }) ?? true { scores[id] = -.infinity }
    }
    return scores
  }

  private func textScores(for query: String?) throws -> [RecordID: Double] {
    guard let query else { return [:] }
    do {
      let others = try SearchIndex.scores(for: query, among: unindexedTasks())
      guard !isOfCommit else { return others }
      let index = try index ?? SearchIndex(view.files)
      self.index = index
      let overlaid = overlaidTasks
      return try index.scores(for: query).filter { !overlaid.contains($0.key) }.merging(others) { $1 }
    } catch let error as SQLiteError {
      throw TransitError(.gitFailed, "SQLite could not search: \(error.message). Transit needs an SQLite with FTS5.")
    }
  }

  private var overlaidTasks: Set<RecordID> { view.files.overlaidTasks.union(view.branches.keys) }
  private var isOfCommit: Bool { view.source is CommitFiles }

  private func unindexedTasks() throws -> [(TaskRecord, [TaskComment])] {
    if let unindexed { return unindexed }
    let source = view.source
    let ids = isOfCommit ? try source.summaries(.all).map(\.id) : Array(overlaidTasks)
    let tasks = try ids.compactMap(source.task(withID:)).map { ($0.record, try source.comments(on: $0)) }
    unindexed = tasks
    return tasks
  }
}
