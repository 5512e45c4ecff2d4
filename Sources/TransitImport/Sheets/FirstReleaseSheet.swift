import TransitCore

/// How release 1.0 found the cells that a row's id is derived from. Stores hold those ids, so this must never change.
struct FirstReleaseSheet {
  private let format: ImportFormat
  private let ids: [Int]
  private let titles: [Int]
  private let creationDates: [Int]
  private let projects: [Int]

  /// Nil if that release refused a sheet with these headers.
  init?(headers: [String], format named: ImportFormat?) {
    let keys = headers.map { header in
      header.trimmed == "#" ? "id" : String(bytes: header.lowercased().utf8.filter(\.isASCIIAlphanumeric))
    }
    func columns(_ names: String, limit: Int = 1) -> [Int] {
      let present = names.pieces(separatedBy: " ").filter(keys.contains).prefix(limit)
      return present.flatMap { name in keys.indices.filter { keys[$0] == name } }
    }
    let titled = columns("summary title name task taskname tasktitle subject issue item todo action")
    titles = titled.isEmpty ? columns("description") : titled
    guard !titles.isEmpty else { return nil }
    ids = columns("taskid issuekey id key ticket ref number no nr")
    creationDates = columns(
      "created creationdate createdat createdon createddate datecreated added dateadded opened date")
    projects = columns("projectname project team", limit: .max)
    let isLinear =
      Set(keys).isSuperset(of: ["id", "team", "title"])
      && !Set(keys).isDisjoint(with: ["canceled", "cyclenumber", "estimate", "creator"])
    let known = named.flatMap { [.jira, .linear, .csv].contains($0) ? $0 : nil }
    format = known ?? (keys.contains("issuekey") ? .jira : isLinear ? .linear : .csv)
  }

  func reading(of cells: [String]) -> FirstReading? {
    func cell(_ columns: [Int]) -> String? {
      columns.lazy.filter { $0 < cells.count }.compactMap { cells[$0].withLineFeeds.trimmed.nonEmpty }.first
    }
    guard let title = cell(titles) else { return nil }
    // It ignored a zone in brackets.
    let created = cell(creationDates).map { $0.cut(at: "(")?.before ?? $0 }
    return FirstReading(format: format, id: cell(ids), title: title, created: created, project: cell(projects))
  }
}
