import TransitAPI
import TransitKit

/// What the page asks for beyond the intents. These calls change with the page, and are no promise.
enum PageCall {
  static func work(named name: String, input: JSON, live: LiveStore) throws -> Work {
    func reading(_ run: @escaping (TaskStore) throws -> JSON) -> Work { Work(writes: false, run: run) }
    func writing(_ run: @escaping (TaskStore) throws -> Void) -> Work {
      Work(writes: true) { store in
        try run(store)
        return [:]
      }
    }
    let text = input["query"].string ?? ""
    switch name {
    case "board": return reading(try Listing(input).board(of:))
    case "list": return reading(try Listing(input).list(of:))
    case "task": return reading { try $0.page(of: input.task("task")) }
    case "history": return reading { try $0.history(of: input.task("task")) }
    case "plan": return reading { try $0.plan(withBurnUps: input["burnUps"] == true) }
    case "names": return reading { try $0.names(completing: text) }
    case "status": return reading { $0.standing(syncing: live.state) }
    case "drop": return writing(try Drop(input).apply(to:))
    case "tick": return writing { try $0.tick(input) }
    case "take-back": return writing { try $0.takeBack(input) }
    case "save-view": return writing { try $0.saveView(input["name"].string ?? "", query: text) }
    case "remove-view": return writing { try $0.removeView(input["name"].string ?? "") }
    case "sync": return writing { _ in try live.syncNow() }
    case "undo":
      return Work(writes: true) { ["summary": .string(try $0.undo(expecting: input["change"].string).summary)] }
    default: throw TransitError.invalid("The page has no call \(name.quoted). Load the page again.")
    }
  }
}

extension JSON {
  func task(_ key: String) throws -> TaskReference { try TaskReference(parsing: self[key].string ?? "") }
}

extension TaskStore {
  /// Ticks an item only if its number still stands for the text that was clicked.
  fileprivate func tick(_ input: JSON) throws {
    let number = input["number"].integer ?? 0
    try write { transaction in
      let task = try transaction.task(input.task("task"))
      guard number > 0, task.checklist.dropFirst(number - 1).first?.text == input["text"].string else {
        throw TransitError(
          .preconditionFailed, "The checklist has changed meanwhile, so nothing was ticked. Try again.")
      }
      try transaction.edit(task, TaskEdit { $0.ticks = [number: input["done"] == true] })
    }
  }

  /// Gives a field a value that lost a merge.
  fileprivate func takeBack(_ input: JSON) throws {
    let value = input["value"].string ?? ""
    var edit = TaskEdit()
    switch StoredField(input["field"].string ?? "") {
    case .metadata(let key) where input["value"] == .null: edit.removedMetadata = [key]
    case .metadata(let key): edit.metadata[key] = value
    case let stored:
      guard let field = stored.taskField else {
        throw TransitError.invalid("\(stored.name.quoted) is not a field that can be set here.")
      }
      try edit.give(value, to: field)
    }
    try self.edit(input.task("task"), edit)
  }
}
