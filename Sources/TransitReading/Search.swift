import TransitCore

extension StoreView {
  /// Searches the working files, whatever the view shows.
  package func search(_ words: String, within query: TaskQuery) throws -> [TaskSummary] {
    let scores: [RecordID: Double]
    do {
      scores = try SearchIndex(files).scores(for: words)
    } catch let error as SQLiteError {
      throw TransitError(.gitFailed, "SQLite could not search: \(error.message). Transit needs an SQLite with FTS5.")
    }
    var tasks = (query.order ?? .updated).sorted(try unordered(query, among: Set(scores.keys)))
    if query.order == nil {
      let ranks = tasks.indices.map { (scores[tasks[$0].id] ?? 0, $0) }
      tasks = ranks.sorted(by: <).map { tasks[$0.1] }
    }
    return query.limited(tasks)
  }
}
