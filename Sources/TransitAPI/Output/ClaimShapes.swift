import TransitKit

extension Claim {
  package func age(at now: Timestamp) -> Int { Int(max(0, now.milliseconds - since.milliseconds) / 1000) }

  package func json(at now: Timestamp) -> JSON {
    [
      "taskId": JSON(id), "displayId": JSON(number), "name": JSON(task?.name), "holder": .string(holder),
      "branch": JSON(branch), "repo": JSON(repository),
      "expires": JSON(expires), "confirmed": .bool(isConfirmed), "state": .string(state.rawValue), "since": JSON(since),
      "ageSeconds": JSON(age(at: now)), "branchGone": .bool(isBranchGone), "own": .bool(isOwn),
    ]
  }
}

extension Transaction {
  /// A task that this transaction has claimed, with its claim.
  package func json(ofClaimed id: RecordID) throws -> JSON {
    var object = try view.json(of: id).object ?? JSONObject()
    let claim = try claim(on: id)
    object["confirmed"] = .bool(claim?.isConfirmed == true)
    object["claim"] = try claim?.json(at: view.time) ?? .null
    return .object(object)
  }
}
