/// The projects of a store with their milestones, and the rules for finding one.
package struct ProjectDirectory: Sendable, Hashable {
  /// Every project, by name.
  package let all: [Project]
  /// Every milestone: by due date, with those that have none last, and then by name.
  package let milestones: [Milestone]
  /// The format of the store.
  let format: Int
  private let byID: [RecordID: Project]
  private let milestonesByID: [RecordID: Milestone]

  package init(_ projects: some Sequence<Project>, milestones: [Milestone] = [], format: Int = StoreFormat.version) {
    self.format = format
    func order(_ milestone: Milestone) -> (Int32, String, RecordID) {
      (milestone.dueDate?.ordinal ?? .max, milestone.name.lowercased(), milestone.id)
    }
    self.milestones = milestones.sorted { order($0) < order($1) }
    milestonesByID = Dictionary(milestones.map { ($0.id, $0) }) { first, _ in first }
    all = projects.sorted { ($0.name.lowercased(), $0.id) < ($1.name.lowercased(), $1.id) }
    byID = Dictionary(all.map { ($0.id, $0) }) { first, _ in first }
  }

  package var current: [Project] { all.filter { !$0.isArchived } }

  package subscript(id: RecordID) -> Project? { byID[id] }

  package func milestone(_ id: RecordID?) -> Milestone? { id.flatMap { milestonesByID[$0] } }

  /// A project or a milestone.
  package func record(_ id: RecordID) -> AnyRecord? {
    byID[id].map(AnyRecord.project) ?? milestonesByID[id].map(AnyRecord.milestone)
  }

  /// The name of a project, or a stand-in if its file is missing.
  package func name(of id: RecordID) -> String { byID[id]?.name ?? "(missing project \(id.short))" }

  /// The name of a project or a milestone, or the start of the id of one that is missing.
  package func name(ofRecord id: RecordID) -> String { record(id)?.referenceName ?? id.short }

  package func color(of id: RecordID) -> ProjectColor { byID[id]?.color ?? .neutral }

  package func find(_ reference: ProjectReference) throws(TransitError) -> Project {
    let text = reference.description
    var matches = IDPrefix(text.trimmed).map { prefix in all.filter { prefix.matches($0.id) } } ?? []
    if matches.isEmpty && !reference.isID { matches = all.filter { $0.isNamed(text) } }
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
