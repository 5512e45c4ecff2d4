import TransitGit
import TransitKit
import TransitSystem

extension TaskStore {
  package func bridges() throws -> [Bridge] {
    try withTransactor { transactor in
      let git = try transactor.context.store.git
      return try Bridge.names(in: git).map { try Bridge(named: $0, in: git) }
    }
  }

  /// Adds a bridge, or changes the one to that repository. It does not contact the forge.
  package func addBridge(_ kind: ForgeKind, repository: String, url: String?, project: ProjectReference?) throws
    -> Bridge
  {
    try withTransactor { transactor in
      let git = try transactor.context.store.git
      let findProject = { (changes: ChangeSet) in
        if project == nil { try changes.addFirstProjectIfNeeded(workingIn: nil) }
        return (
          id: try changes.projects.find(project ?? changes.defaultProject()).id, isNew: changes.firstProject != nil
        )
      }
      let target = try transactor.rehearse(findProject)
      let existing = try Bridge.names(in: git).first { $0.isSameName(as: repository) }
      var bridge = try Bridge(kind, repository: existing ?? repository, url: url, projectID: target.id)
      if let old = existing.flatMap({ try? Bridge(named: $0, in: git) }), old.apiURL == bridge.apiURL {
        bridge.isConfirmed = old.isConfirmed
      }
      if target.isNew { _ = try transactor.run(findProject) }
      try bridge.save(in: git)
      return bridge
    }
  }

  /// Removes a bridge, and returns its repository. The tasks keep their links, so adding it again carries on.
  package func removeBridge(to repository: String?) throws -> String {
    try withTransactor { transactor in
      let git = try transactor.context.store.git
      let names = try git.bridgeNames(fitting: repository)
      guard names.count == 1 else {
        throw TransitError.invalid(
          "There are several bridges. Name one of: \(names.joined(separator: ", ").printable).")
      }
      try Bridge.remove(named: names[0], from: git)
      return names[0]
    }
  }

  /// Exchanges changes with every bridge, or with the one to a repository.
  package func syncBridges(to repository: String?, options: BridgeOptions) throws -> BridgeReport {
    try bridging { transactor in
      let git = try transactor.context.store.git
      var report = BridgeReport()
      for name in try git.bridgeNames(fitting: repository) {
        report.add(try BridgeRun(Bridge(named: name, in: git), transactor: transactor, options: options).sync())
      }
      return report
    }
  }

  /// Gives each task an issue, unless it has one.
  package func publish(_ tasks: [TaskReference], to repository: String?, options: BridgeOptions) throws -> BridgeReport
  {
    try bridging { transactor in
      let git = try transactor.context.store.git
      let bridges = try git.bridgeNames(fitting: repository).map { try Bridge(named: $0, in: git) }
      let records = try transactor.rehearse { changes in try tasks.map { try changes.task($0) } }
      let destinations = try records.map { try Self.bridge(for: $0, among: bridges).repository }
      var report = BridgeReport()
      for bridge in bridges where destinations.contains(bridge.repository) {
        let ids = zip(records, destinations).filter { $1 == bridge.repository }.map(\.0.id)
        report.add(try BridgeRun(bridge, transactor: transactor, options: options).publish(ids))
      }
      return report
    }
  }

  /// Joins a task to an issue that exists.
  package func link(_ task: TaskReference, toIssue number: Int, in repository: String?, options: BridgeOptions) throws
    -> BridgeReport
  {
    try bridging { transactor in
      let git = try transactor.context.store.git
      let record = try transactor.rehearse { try $0.task(task) }
      let bridge = try Self.bridge(
        for: record, among: git.bridgeNames(fitting: repository).map { try Bridge(named: $0, in: git) })
      return try BridgeRun(bridge, transactor: transactor, options: options).link(record.id, to: number)
    }
  }

  private static func bridge(for task: TaskRecord, among bridges: [Bridge]) throws -> Bridge {
    let linked = IssueLink(of: task).flatMap { link in bridges.first { $0.repository.isSameName(as: link.repository) } }
    if let linked { return linked }
    let fitting = bridges.count == 1 ? bridges : bridges.filter { $0.projectID == task.projectID }
    guard fitting.count == 1 else {
      let names = bridges.map(\.repository).joined(separator: ", ")
      throw TransitError.invalid("It is not clear where \(task.handle) is to go. Give --to with one of: \(names).")
    }
    return fitting[0]
  }

  /// Runs `body` as the clone's only bridge command.
  private func bridging(_ body: (Transactor) throws -> BridgeReport) throws -> BridgeReport {
    try withTransactor { transactor in
      let store = transactor.context.store
      guard !store.surroundings.isOffline else {
        throw TransitError(.syncFailed, advising: "The bridge needs the network. \(step: .goOnline)")
      }
      guard let lock = try FileLock(store.git.layout.bridgeFolder + "/lock", patience: .seconds(60)) else {
        throw TransitError(
          .repositoryBusy, "Another bridge command is running in this clone. Let it end, and try again.")
      }
      store.isSyncing = true
      do { return try lock.holding { try body(transactor) } } catch let error as ForgeError { throw error.error }
    }
  }
}

extension Repository {
  /// The names of every bridge, or of the one to a repository. There is at least one.
  fileprivate func bridgeNames(fitting repository: String?) throws -> [String] {
    let names = try Bridge.names(in: self)
    guard !names.isEmpty else {
      throw TransitError(
        .preconditionFailed, "This clone has no bridge. Add one with: transit bridge add github OWNER/REPO")
    }
    guard let repository else { return names }
    guard let name = names.first(where: { $0.isSameName(as: repository) }) else {
      let choices = names.joined(separator: ", ").printable
      throw TransitError.invalid("There is no bridge to \(repository.quoted). Expected one of: \(choices).")
    }
    return [name]
  }
}
