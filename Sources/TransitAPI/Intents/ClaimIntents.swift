import TransitKit

extension Intent {
  private static let terms = [
    Parameter("actor", .string, "Your own unique name"), Parameter("lease", .string, "Such as 30m"),
    Parameter("strict", .boolean).unadvertised, .fields,
  ]

  private static let filtersOfNext = TaskField.filters.flatMap { field in
    [.project, .status].contains(field) ? field.filterParameters : field.filterParameters.map(\.unadvertised)
  }

  package static let nextTask = Intent(
    name: "next-task",
    parameters: [Parameter("claim", .boolean), Parameter("resume", .boolean, "Your unfinished task first")] + terms
      + filtersOfNext.map {
        $0.name == "status" ? Parameter($0.name, $0.kind, "Default: ready-for-implementation") : $0
      }
      + [Parameter("query", .string), Parameter("overdue", .boolean).unadvertised]
  ) { input in
    let query = try input.readyQuery()
    let options = try input.claimOptions()
    guard input["claim"] == true else { return offering(query, options: options) }
    return .write { transaction in
      try transaction.claimNextTask(matching: query, options: options).map(transaction.json(ofClaimed:)) ?? .null
    }
  }

  package static let claimTask = Intent(name: "claim-task", parameters: [.task] + terms) { input in
    let options = try input.claimOptions()
    return .write { try $0.json(ofClaimed: $0.claim(input.task, options: options)) }
  }

  package static let releaseTask = Intent(name: "release-task", parameters: [.task, .fields]) { input in
    .write { try $0.view.json(of: $0.release(input.task) as RecordID) }
  }

  package static let queryClaims = Intent(name: "query-claims", parameters: []) { _ in
    Step(
      alone: { store in .array(try store.claims().map { $0.json(at: store.options.now()) }) },
      within: { transaction in .array(try transaction.knownClaims().map { try $0.json(at: transaction.view.time) }) })
  }

  private static func offering(_ query: TaskQuery, options: ClaimOptions) -> Step {
    Step { store in
      guard let task = try store.nextTask(matching: query, options: options) else { return .null }
      return try store.read { try $0.json(of: task) }
    } within: { transaction in
      try transaction.nextTask(matching: query, options: options).map { try transaction.view.json(of: $0) } ?? .null
    }
  }
}

extension Input {
  fileprivate func readyQuery() throws -> TaskQuery {
    var query = TaskQuery.ready()
    try filter(&query)
    if query.statuses.isEmpty { query.statuses = [.readyForImplementation] }
    query.isOverdue = self["overdue"]?.bool
    return query
  }

  fileprivate func claimOptions() throws -> ClaimOptions {
    var options = ClaimOptions()
    options.actor = string("actor")
    options.lease = try string("lease").map { try ClaimOptions.lease(parsing: $0) }
    options.isStrict = self["strict"] == true
    options.resumes = self["resume"] == true
    return options
  }
}

extension Claim {
  package func age(at now: Timestamp) -> Int { Int(max(0, now.milliseconds - since.milliseconds) / 1000) }

  package func json(at now: Timestamp) -> JSON {
    [
      "taskId": JSON(id), "displayId": JSON(number), "name": JSON(task?.name), "holder": .string(holder),
      "branch": JSON(branch),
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
