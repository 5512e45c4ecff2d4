import TransitKit
import TransitSystem

extension Sandbox {
  /// Enough tasks for a running program to watch the files.
  static let largeCount = 2700

  /// A published store with that many tasks, of which one in eight is active and some are subtasks of the first ten.
  func largeStore() throws -> Clone {
    let clone = try published()
    let project = try clone.store.project(.named("Web")).id
    var random = Seeded(21)
    var parents: [RecordID] = []
    for number in 1...Self.largeCount {
      let date = Timestamp(seconds: 1_700_000_000 + Int64(number))
      var task = TaskRecord(id: random.id(), name: "t\(number)", type: .bug, projectID: project, creationDate: date)
      task.number = number
      if number <= 10 { parents.append(task.id) }
      if number % 40 < 2, number > 10 { task.values[.parent] = .id(random.pick(parents)) }
      task.move(to: number <= 10 || number % 8 == 0 ? random.pick([.idea, .spec, .inProgress]) : .done, at: date)
      try clone.write(StorePath.of(task), String(bytes: task.file))
    }
    try clone.sh("git add . && git commit -qm tasks && transit doctor --fix && git push -q")
    return clone
  }

  /// The same on a shared board, in a clone that starts nothing in the background.
  func largeBoard() throws -> Clone {
    let clone = try largeStore().quiet
    try clone.sh("transit share && git push -q")
    return clone
  }
}

extension Clone {
  /// Rewrites a task's name in its file, which leaves the folder's stamp as it was.
  func renameInPlace(_ number: Int, to name: String) throws {
    let store = try store
    let file = try store.root + "/" + self.file(of: .task(number))
    let text = String(bytes: try Files.read(file) ?? [])
    try Files.write(text.replacing("\"\(try task(number).name)\"", with: "\"\(name)\"").bytes, to: file)
  }
}
