import TransitAPI
import TransitKit

/// What the page draws, in the form that it draws it. These calls change with the page, and are no promise.
enum PageCall {
  static func work(named name: String, input: JSON, live: LiveStore) throws -> Work {
    func reading(_ run: @escaping (TaskStore) throws -> JSON) -> Work { Work(writes: false, run: run) }
    let text = input["query"].string ?? ""
    switch name {
    case "board": return reading(try Listing(input).board(of:))
    case "list": return reading(try Listing(input).list(of:))
    case "task": return reading { try $0.page(of: input.task("task")) }
    case "history": return reading { try $0.history(of: input.task("task")) }
    case "plan":
      return reading { try $0.plan(withBurnUps: input["burnUps"] == true, burnDowns: input["burnDowns"] == true) }
    case "names": return reading { try $0.names(completing: text) }
    case "status": return reading { $0.standing(syncing: live.state) }
    case "sync":
      return Work(writes: true) { _ in
        try live.syncNow()
        return [:]
      }
    case "undo":
      let undo = UndoChange(ifLatestIs: input["change"].string)
      return Work(writes: true) { ["summary": .string(try undo.run(on: $0).summary)] }
    default: throw TransitError.invalid("The page has no call \(name.quoted). Load the page again.")
    }
  }
}

extension JSON {
  fileprivate func task(_ key: String) throws -> TaskReference { try TaskReference(parsing: self[key].string ?? "") }
}
