import TransitCore

extension StoreView {
  /// Searches the working files, and the versions that other branches lay over them.
  package func search(_ words: String, within query: TaskQuery) throws -> [TaskSummary] {
    let scores: [RecordID: Double]
    do {
      let overlaid = try branches.keys.compactMap(source.task(withID:)).map { ($0.record, try source.comments(on: $0)) }
      scores = try SearchIndex(files).scores(for: words).filter { branches[$0.key] == nil }.merging(
        SearchIndex.scores(for: words, among: overlaid)
      ) { $1 }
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
