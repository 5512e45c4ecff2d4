import TransitAPI
import TransitKit

/// What the page draws, in the form that it draws it. These calls change with the page, and are no promise.
enum PageCall {
  static func work(named name: String, input: JSON, live: LiveStore, for guest: Guest?) throws -> Work {
    let text = input["query"].string ?? ""
    func reading(_ run: @escaping (TaskStore) throws -> JSON) -> Work { Work(writes: false, run: run) }
    // A query can say "me", by itself or through a view.
    func sharedReading(_ run: @escaping (TaskStore) throws -> JSON) -> Work {
      Work(writes: false, isSameForAll: text.isEmpty, run: run)
    }
    switch name {
    case "board": return sharedReading(try Listing(input).board(of:))
    case "list": return sharedReading(try Listing(input).list(of:))
    case "task": return reading { try $0.page(of: input.task("task")) }
    case "history": return reading { try $0.history(of: input.task("task")) }
    case "plan":
      return sharedReading { try $0.plan(withBurnUps: input["burnUps"] == true, burnDowns: input["burnDowns"] == true) }
    case "names": return reading { try $0.names(completing: text) }
    case "inbox": return reading { try $0.inbox(clearing: Set(input["read"].array?.compactMap(\.string) ?? [])) }
    case "status" where guest != nil, "sync" where guest != nil:
      throw TransitError(.forbidden, "A team's board keeps itself up to date.")
    case "sign-out":
      throw TransitError.invalid("You did not sign in with an invitation, so sign out where you signed in.")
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
