import TransitCore
import TransitGit
import TransitSystem

/// Finds the marks in the code that name tasks.
final class TodoFinder {
  private let repository: Repository
  /// Nil for the working files.
  private let commit: ObjectID?
  private var searched: [Line]?
  private var remembered: [Line]?

  private var look: SideJob<[Line]>?

  private typealias Line = MarkedFiles.Line

  init(in repository: Repository, at commit: ObjectID? = nil) {
    self.repository = repository
    self.commit = commit
  }

  /// All of them, by a search of every tracked file.
  func all(isOldName: (String) -> Bool) throws -> [Todo] {
    let lines = try searched ?? repository.lines(holding: Todo.marks, in: commit, outside: StorePath.root)
    searched = lines
    return lines.flatMap { Todo.all(in: $0.text, at: $0.path, line: $0.line, isOldName: isOldName) }
  }

  /// - Parameter quickly: Whether a large repository may leave out a file that has had no mark in any commit yet.
  func todos(of task: TaskRecord, quickly: Bool) throws -> [Todo] {
    let oldNames = task.oldNames
    func isOwn(_ todo: Todo) -> Bool {
      todo.reference.matches(id: task.id, number: task.number) || oldNames.contains(todo.reference.description)
    }
    guard quickly, searched == nil, commit == nil else { return try all(isOldName: oldNames.contains).filter(isOwn) }
    let lines = try remembered ?? markedLines()
    remembered = lines
    let hint = oldNames.isEmpty ? task.number.map(String.init) : nil
    return lines.filter { line in hint.map { !line.text.offsets(of: $0).isEmpty } ?? true }
      .flatMap { Todo.all(in: $0.text, at: $0.path, line: $0.line, isOldName: oldNames.contains) }.filter(isOwn)
  }

  /// Begins the look at a small repository's files, for a caller that has other work first.
  func lookAhead() {
    look = look ?? SideJob { [layout = repository.layout] in MarkedFiles(of: layout).amongFewFiles() }
  }

  private func markedLines() throws -> [Line] {
    let files = MarkedFiles(of: repository.layout)
    return try (look.map(\.value) ?? files.amongFewFiles()) ?? files.amongCommitted(in: repository)
  }
}
