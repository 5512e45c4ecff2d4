import TransitAPI
import TransitGit
import TransitKit
import TransitSystem
import TransitTerminal

private let removal = Option("remove", "Take out what it added")

extension Command {
  static let setup = Command(
    name: "setup", summary: "Set up an agent's host in this project: the MCP server, a hook and the guide",
    details:
      "HOST is one of \(AgentHost.names.joined(separator: ", ")). Without one, it takes those that the project has files of. "
      + "It keeps all else in the files that it changes, and an entry of Transit's that you have adapted. It commits nothing.",
    operands: [Operand(name: "HOST", kind: .words(AgentHost.names), count: 0...Int.max)], options: [.dryRun, removal],
    staysLocal: true, example: "setup claude"
  ) { call in
    var project = HostFiles(in: try call.projectRoot())
    let hosts = try call.operands.isEmpty ? project.hostsInUse : call.operands.map(call.host(named:))
    guard !hosts.isEmpty || call.has(removal) else {
      throw TransitError.invalid(
        "This project has no files of any host. Name one of: \(AgentHost.names.joined(separator: ", ")).")
    }
    let store = try? call.store
    let guide = GuideBlock(text: Guide(to: try store?.workflow() ?? .standard).document)
    if call.has(removal) {
      try project.remove(hosts, guide: guide)
    } else {
      for host in hosts { try project.add(host, guide: guide) }
    }
    if !call.has(.dryRun) { try project.save() }
    let files = project.files.filter { !$0.parts.isEmpty }
    let changed = files.filter { $0.change != "unchanged" }
    let names = hosts.map(\.title).joined(separator: ", ")
    let heading =
      switch (changed.isEmpty, call.has(removal)) {
      case (true, true): "There is nothing to remove."
      case (true, false): "Already set up: \(names)."
      case (false, true): (call.has(.dryRun) ? "Would remove" : "Removed") + " the set-up of \(names):"
      case (false, false): (call.has(.dryRun) ? "Would set up" : "Set up") + " \(names):"
      }
    try call.console.print(
      json: [
        "hosts": JSON(hosts.map(\.rawValue)),
        "files": .array(files.map { ["path": .string($0.path), "change": .string($0.change)] }),
      ],
      text: [Line(heading)]
        + table(
          changed.map { [Line($0.change), Line($0.path, .bold), Line($0.parts.joined(separator: ", "), .dim)] },
          indent: 2))
    guard !changed.isEmpty, !call.has(removal), !call.has(.dryRun), !call.console.isJSON else { return }
    call.console.note("Commit these files to set it up for everyone. A host may ask you once to trust them.")
    let onPath = Host.findProgram("transit", variables: call.console.variables)
    if onPath.map(Host.isInPassingCache) ?? true {
      call.console.warn("The hosts start transit by its name, so install it on your PATH.")
    }
    if store == nil { call.console.note("This project has no tasks yet. To begin, run: transit init") }
  }
}

extension Invocation {
  fileprivate func host(named name: String) throws -> AgentHost {
    guard
      let host = AgentHost.allCases.first(where: {
        [$0.rawValue, $0.title.lowercased().replacing(" ", with: "-")].contains(name.lowercased())
      })
    else {
      let suggestion = Suggestion.sentence(for: name, among: AgentHost.names)
      throw arguments.failure(
        "\(name.quoted) is not a host.\(suggestion) Expected one of: \(AgentHost.names.joined(separator: ", ")).")
    }
    return host
  }

  fileprivate func projectRoot() throws -> String {
    let folders = Files.realPath(self[.directory] ?? ".").map {
      RepositoryLayout.searchPath(from: $0, variables: console.variables)
    }
    guard let root = folders?.first(where: { RepositoryLayout(workTree: $0) != nil }) else {
      throw TransitError(
        .preconditionFailed,
        "This is not a git repository. Go to the project's folder, or to make one, run: transit init")
    }
    return root
  }
}
