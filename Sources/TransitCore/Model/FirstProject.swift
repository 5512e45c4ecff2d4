/// The project that a store's first task goes to when nobody has added one.
///
/// Its file depends on nothing but its name, so two clones that each make it write the same bytes, which any git merges.
extension Project {
  package static func first(named name: String, id: RecordID) -> Project {
    Project(
      id: id, name: name, description: "The tasks of \(name)", color: .unused(among: []), creationDate: .unrecorded)
  }

  /// Whether it is a first project that nobody has changed.
  package var isUntouchedFirst: Bool { stored == Project.first(named: name, id: id).stored }
}

extension Timestamp {
  /// The creation date of a project or a milestone whose file does not say when it was made.
  package static let unrecorded = Timestamp(milliseconds: 0)
}

extension AnyRecord {
  package var isUntouchedFirstProject: Bool {
    guard case .project(let project) = self else { return false }
    return project.isUntouchedFirst
  }
}
