import TransitAPI
import TransitKit

/// The cards of the board or the rows of the list. Only the first of each part are sent, so that size costs little time.
struct Listing {
  private static let mostGroups = 60

  private var query: TaskQuery
  /// The name of the field that makes the lanes or groups.
  private let field: String?
  private let limit: Int

  init(_ input: JSON) throws {
    query = try TaskQuery(parsing: input["query"].string ?? "")
    query.includesAll = input["all"] == true
    query.order = input["sort"].string?.nonEmpty.map { TaskOrder(given: $0) }
    field = input["group"].string?.nonEmpty
    limit = max(1, input["limit"].integer ?? 50)
  }

  func board(of store: TaskStore) throws -> JSON {
    let claims = store.claimsByTask
    return try ShowBoard().run(on: store) { whole, view in
      var content = whole
      let total = content.tasks.count
      if query.expression != nil {
        var wide = query
        wide.includesAll = true
        let matches = Set(try view.unordered(wide, among: nil).map(\.id))
        content.tasks.removeAll { !matches.contains($0.id) }
      }
      var board =
        BoardJSON.json(content, title: store.branchHint, limit: field == nil ? limit : 0, among: whole.tasks).object
        ?? JSONObject()
      let groups = try field.map { try view.groups(of: content.tasks, byName: $0) }
      board["lanes"] = groups.map { groups in
        .array(
          groups.prefix(max(limit, Self.mostGroups)).map { group in
            let columns = BoardJSON.columns(
              of: group.tasks, in: content.context, limit: max(1, limit / min(groups.count, 5)))
            return ["title": .string(group.title), "value": JSON(group.value), "columns": .array(columns)]
          })
      }
      board["laneCount"] = JSON(groups?.count)
      board["total"] = JSON(total)
      board["claims"] = claims
      board["rules"] = view.workflow.pageRules
      return .object(board)
    }
  }

  func list(of store: TaskStore) throws -> JSON {
    let claims = store.claimsByTask
    var query = query
    if field == nil { query.limit = limit }
    var operation = QueryTasks(query)
    operation.grouping = field
    return try store.answer(operation) { output, view in
      let (tasks, total) = (output.tasks, output.total)
      let groups = output.groups?.map { (title: Optional($0.title), tasks: $0.tasks) }
      var room = limit
      var parts: [JSON] = []
      for (title, members) in groups ?? [(nil, tasks)] where room > 0 {
        let shown = Array(members.prefix(room))
        let context = try view.context(of: shown)
        room -= shown.count
        parts.append([
          "title": JSON(title), "count": JSON(groups == nil ? total : members.count),
          "tasks": .array(shown.map { BoardJSON.card(of: $0, in: context) }),
        ])
      }
      let rows = groups?.reduce(0) { $0 + $1.tasks.count } ?? total
      return [
        "groups": .array(parts), "total": JSON(total), "hasMore": .bool(rows > limit), "claims": claims,
        "rules": view.workflow.pageRules,
      ]
    }
  }
}
