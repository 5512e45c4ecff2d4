import TransitKit

private let lease = Parameter("lease", .string, "Such as 30m")
private let terms = [
  lease, Parameter("strict", .boolean).unadvertised, .fields,
]

/// It writes only if it is to claim the task.
package struct NextTask: WriteOperation {
  private static let filters = TaskField.filters.flatMap { field in
    field == .project ? field.filterParameters : field.filterParameters.map(\.unadvertised)
  }

  package static let signature = Signature(
    "next-task", "The most urgent free task, or null. With claim, wins it.",
    takes: [
      Parameter("claim", .boolean), Parameter("resume", .boolean, "Your unfinished task first"),
      Parameter("waitFor", .string),
    ] + terms
      + filters
      + [Parameter("query", .string), Parameter("overdue", .boolean).unadvertised],
    effect: .adds, usesNetwork: true, isAboutClaims: true, tool: .init(resultKey: "task"))

  private let query: TaskQuery
  private let options: ClaimOptions
  private var claims = true

  package init(claiming query: TaskQuery, options: ClaimOptions) {
    self.query = query
    self.options = options
  }

  package init(_ input: Input) throws {
    var query = TaskQuery.ready()
    try input.filter(&query)
    if query[.status].isEmpty { query.statuses = [.first(.ready)] }
    query.isOverdue = input["overdue"]?.bool
    self.init(claiming: query, options: try input.claimOptions())
    claims = input["claim"] == true
    guard claims || options.wait == .zero else {
      throw TransitError.invalid("\"waitFor\" is a term of a claim. Add \"claim\": true.")
    }
  }

  package func apply(in transaction: Transaction) throws -> RecordID? {
    try claims
      ? transaction.claimNextTask(matching: query, options: options)
      : transaction.nextTask(matching: query, options: options)
  }

  package func json(of id: RecordID?, in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try id.map { try claims ? transaction.json(ofClaimed: $0) : transaction.view.json(of: $0) } ?? .null
  }

  package func step(keeping fields: FieldSelection?) -> Step {
    let writing = writingStep(keeping: fields)
    guard !claims else {
      return Step(writes: true, fields: fields) { store in
        try claim(on: store) { try $1.json(ofClaimed: $0) } ?? .null
      } within: { transaction in
        guard options.wait == .zero else {
          throw TransitError.invalid("A batch cannot wait. Give \"waitFor\" outside it.")
        }
        return try writing.within(transaction)
      }
    }
    func json(from store: TaskStore) throws -> JSON {
      try offer(from: store).map { task in try store.read { try $0.json(of: task) } } ?? .null
    }
    return Step(writes: false, fields: fields, alone: json, within: writing.within)
  }

  /// Wins a task, waiting for one if the options say so, and then reports it. Nil if there is none.
  package func claim<Report>(on store: TaskStore, then report: (RecordID, Transaction) throws -> Report) throws
    -> Report?
  {
    try store.waiting(for: query, options: options) { store in
      try store.perform(self) { id, transaction in try id.map { try report($0, transaction) } }
    }
  }

  /// The task that it would claim, as far as the clone knows.
  package func offer(from store: TaskStore) throws -> TaskRecord? {
    try store.nextTask(matching: query, options: options)
  }
}

package struct ClaimTask: TaskOperation {
  package static let signature = Signature(
    "claim-task", "Win a task.", takes: [.task] + terms, effect: .adds, usesNetwork: true, isAboutClaims: true)

  private let task: TaskReference
  private let options: ClaimOptions

  package init(_ task: TaskReference, options: ClaimOptions) {
    self.task = task
    self.options = options
  }

  package init(_ input: Input) throws { self.init(try input.task, options: try input.claimOptions()) }

  package func apply(in transaction: Transaction) throws -> RecordID { try transaction.claim(task, options: options) }

  package func json(of id: RecordID, in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try transaction.json(ofClaimed: id)
  }
}

package struct RenewClaim: WriteOperation {
  package static let signature = Signature(
    "renew-claim", "Extend your lease on a task, or all.", takes: [Parameter("task", .task), lease],
    effect: .adds, usesNetwork: true, isAboutClaims: true, tool: .init(resultKey: "claims"))

  private let task: TaskReference?
  private let options: ClaimOptions

  package init(_ task: TaskReference?, options: ClaimOptions) {
    self.task = task
    self.options = options
  }

  package init(_ input: Input) throws { self.init(try input.tasks("task").first, options: try input.claimOptions()) }

  package func apply(in transaction: Transaction) throws -> [Claim] {
    try transaction.claims(on: transaction.renewClaims(on: task, options: options))
  }

  package func json(of claims: [Claim], in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    let now = try transaction.view.time
    return .array(claims.map { $0.json(at: now) })
  }
}

package struct ReleaseTask: TaskOperation {
  package static let signature = Signature(
    "release-task", "Free a task's claim, whoever holds it.",
    takes: [.task, .comment, Parameter("failed", .boolean, "Count an attempt"), .fields.unadvertised],
    effect: .overwrites, usesNetwork: true, isAboutClaims: true)

  private let task: TaskReference
  private let note: Note?
  private let hasFailed: Bool

  package init(_ task: TaskReference, noting note: Note?, asFailed hasFailed: Bool = false) {
    self.hasFailed = hasFailed
    self.task = task
    self.note = note
  }

  package init(_ input: Input) throws {
    self.init(try input.task, noting: Note(input), asFailed: input["failed"] == true)
  }

  package func apply(in transaction: Transaction) throws -> RecordID {
    guard !hasFailed else { return try transaction.fail(task, because: note?.text ?? "No reason was given.") }
    let id = try transaction.release(task)
    try transaction.hasChanged(id)
      ? note?.leave(on: id, in: transaction) : note?.leaveUnlessLatest(on: id, in: transaction)
    return id
  }
}

/// By itself it asks the remote. In a batch it gives what the last contact showed.
package struct QueryClaims: StoreOperation {
  package static let signature = Signature(
    "query-claims", "Who holds which task.", takes: [.actor], effect: .reads, usesNetwork: true,
    tool: .init(resultKey: "claims"))

  package init() {}
  package init(_ input: Input) {}

  package func run(on store: TaskStore) throws -> [Claim] { try store.claims() }

  package func json(of claims: [Claim], on store: TaskStore, for fields: FieldSelection?) -> JSON {
    .array(claims.map { $0.json(at: store.options.now()) })
  }

  package func step(keeping fields: FieldSelection?) -> Step {
    Step(writes: false, fields: fields) { store in
      json(of: try run(on: store), on: store, for: fields)
    } within: { transaction in
      .array(try transaction.knownClaims().map { try $0.json(at: transaction.view.time) })
    }
  }
}

extension Input {
  fileprivate func claimOptions() throws -> ClaimOptions {
    var options = ClaimOptions()
    options.lease = try string("lease").map { try ClaimOptions.lease(parsing: $0) }
    options.isStrict = self["strict"] == true
    options.wait = try string("waitFor").map { try ClaimOptions.time(parsing: $0, as: "time to wait") } ?? .zero
    options.resumes = self["resume"] == true
    return options
  }
}
