import TransitKit

package struct SyncStore: StoreOperation {
  package static let signature = Signature(
    "sync", "Exchange tasks with the git remote. It never pushes code.",
    takes: [
      Parameter("to", .string, "Publish on this branch, for a pull request"),
      Parameter("from", .string, "Take this branch's task changes"),
      Parameter("restore", .boolean).unadvertised, Parameter("accept", .boolean).unadvertised,
    ], effect: .overwrites, usesNetwork: true)

  private var options = SyncOptions()

  package init(to destination: String?, from source: String?, restoring: Bool = false, accepting: Bool = false) throws {
    guard !(restoring && accepting) else {
      throw TransitError.invalid("A sync either restores what the remote has lost, or accepts the loss. Give only one.")
    }
    options.destination = destination
    options.source = source
    options.onLoss = restoring ? .restore : accepting ? .accept : .stop
  }

  package init(_ input: Input) throws {
    try self.init(
      to: input.string("to"), from: input.string("from"), restoring: input["restore"] == true,
      accepting: input["accept"] == true)
  }

  package func run(on store: TaskStore) throws -> SyncReport { try store.sync(options) }

  package func json(of report: SyncReport, on store: TaskStore, for fields: FieldSelection?) -> JSON { report.json }
}

package struct GetStatus: StoreOperation {
  package static let signature = Signature(
    "get-status", "What is unpushed, uncommitted or unnumbered.", effect: .reads, tool: .unlisted())

  package init() {}
  package init(_ input: Input) {}

  package func run(on store: TaskStore) throws -> StoreStatus { try store.status() }

  package func json(of status: StoreStatus, on store: TaskStore, for fields: FieldSelection?) throws -> JSON {
    try store.read(status.json)
  }
}

package struct CommitEdits: StoreOperation {
  package static let signature = Signature(
    "commit", "Commit pending task edits.", effect: .overwrites, tool: .unlisted())

  package init() {}
  package init(_ input: Input) {}

  package func run(on store: TaskStore) throws -> [String] { try store.commitPending() }

  package func json(of paths: [String], on store: TaskStore, for fields: FieldSelection?) -> JSON {
    ["committed": JSON(paths)]
  }
}

package struct ResolveConflicts: StoreOperation {
  package static let signature = Signature(
    "resolve", "Settle task files that git left conflicted.", effect: .overwrites, tool: .unlisted())

  package init() {}
  package init(_ input: Input) {}

  package func run(on store: TaskStore) throws -> ConflictResolution { try store.resolve() }

  package func json(of resolution: ConflictResolution, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    ["resolved": JSON(resolution.resolved)]
  }
}

package struct ShareStore: StoreOperation {
  package static let signature = Signature(
    "share", "Move the tasks to a shared board.", effect: .overwrites, usesNetwork: true, tool: .unlisted())

  package init() {}
  package init(_ input: Input) {}

  package func run(on store: TaskStore) throws -> SharingReport { try store.share() }

  package func json(of report: SharingReport, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    report.json(as: .shared)
  }
}

package struct UnshareStore: StoreOperation {
  package static let signature = Signature(
    "unshare", "Move the tasks back beside the code.", effect: .overwrites, usesNetwork: true, tool: .unlisted())

  package init() {}
  package init(_ input: Input) {}

  package func run(on store: TaskStore) throws -> SharingReport { try store.unshare() }

  package func json(of report: SharingReport, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    report.json(as: .branch)
  }
}

extension SharingReport {
  fileprivate func json(as mode: StoreMode) -> JSON {
    ["mode": .string(mode.rawValue), "remote": JSON(remote), "committedOn": JSON(branch)]
  }
}
