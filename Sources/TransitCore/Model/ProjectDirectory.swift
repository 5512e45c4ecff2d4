/// The projects of a store with their milestones, its sprints, and the rules for finding one.
package struct ProjectDirectory: Sendable, Hashable {
  private var projectList: NamedList<Project>
  private var milestoneList: NamedList<Milestone>
  private var sprintList: NamedList<Sprint>

  package init(_ projects: some Sequence<Project>, milestones: [Milestone] = [], sprints: [Sprint] = []) {
    sprintList = NamedList(sprints)
    projectList = NamedList(Array(projects))
    milestoneList = NamedList(milestones)
  }

  /// Every project, by name.
  package var all: [Project] { projectList.all }
  /// Every milestone: by due date, with those that have none last, and then by name.
  package var milestones: [Milestone] { milestoneList.all }

  /// Every sprint, by its first day.
  package var sprints: [Sprint] { sprintList.all }
  package var current: [Project] { all.filter { !$0.isArchived } }

  package subscript(id: RecordID) -> Project? { projectList[id] }

  package func milestone(_ id: RecordID?) -> Milestone? { id.flatMap { milestoneList[$0] } }

  package func projects(named name: String) -> [Project] { projectList.named(name) }
  package func milestones(named name: String) -> [Milestone] { milestoneList.named(name) }

  /// Adds a project, or replaces the one with its id.
  package mutating func put(_ project: Project) { projectList.put(project) }
  package mutating func put(_ milestone: Milestone) { milestoneList.put(milestone) }
  package mutating func put(_ sprint: Sprint) { sprintList.put(sprint) }

  package func sprint(_ id: RecordID?) -> Sprint? { id.flatMap { sprintList[$0] } }

  /// Those with a name, or else those whose id starts so.
  package func sprints(fitting text: String) -> [Sprint] {
    if case let named = sprintList.named(text), !named.isEmpty { named } else { sprintList.withID(startingWith: text) }
  }

  /// The colour for a new project. Once every colour is in use several times, they simply take turns.
  package var nextColor: ProjectColor {
    let palette = ProjectColor.palette
    return all.count < palette.count * 4
      ? .unused(among: current.map(\.color)) : palette[all.count % palette.count].color
  }

  /// A project, a milestone or a sprint.
  package func record(_ id: RecordID) -> AnyRecord? {
    self[id].map(AnyRecord.project) ?? milestone(id).map(AnyRecord.milestone) ?? sprint(id).map(AnyRecord.sprint)
  }

  /// The name of a project, or a stand-in if its file is missing.
  package func name(of id: RecordID) -> String { self[id]?.name ?? "(missing project \(id.short))" }

  /// The name of a project or a milestone, or the start of the id of one that is missing.
  package func name(ofRecord id: RecordID) -> String { record(id)?.referenceName ?? id.short }

  package func color(of id: RecordID) -> ProjectColor { self[id]?.color ?? .neutral }

  func milestones(withIDStartingWith text: String) -> [Milestone] { milestoneList.withID(startingWith: text) }

  package func find(_ reference: ProjectReference) throws(TransitError) -> Project {
    let text = reference.description
    var matches = projectList.withID(startingWith: text)
    if matches.isEmpty && !reference.isID { matches = projects(named: text) }
    guard let match = matches.first else {
      let suggestion = Suggestion.sentence(for: text, among: all.map(\.name))
      throw TransitError(.projectNotFound, advising: "There is no project \(text.quoted).\(suggestion) \(choices)")
    }
    guard matches.count == 1 else {
      let ids = matches.map(\.id.description).joined(separator: ", ")
      throw TransitError(
        .ambiguousProject,
        "\(matches.count) projects match \(text.quoted): \(ids). Name one by its id, and rename the other.")
    }
    return match
  }

  /// A sentence that lists the projects, or says how to make the first.
  package var choices: Message {
    guard !current.isEmpty else { return "\(step: .addProject)" }
    let names = current.prefix(12).map(\.name.quoted).joined(separator: ", ")
    return "The projects are: \(names)\(current.count > 12 ? " and others" : "")."
  }

  /// The current projects whose repository is one of `remotes`, however each URL is spelled.
  package func projects(about remotes: [String]) -> [Project] {
    let addresses = Set(remotes.map(RepositoryAddress.init))
    return current.filter { $0.gitRepo.map { addresses.contains(RepositoryAddress($0)) } ?? false }
  }
}
