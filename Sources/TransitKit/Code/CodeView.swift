import TransitCore
import TransitGit

/// The code, as one view of a store consults it. Nothing is read until it is asked for.
final class CodeView {
  private let code: CodeRepository
  private let monitor: Monitor
  /// Nil for the working files and the branches.
  private let commit: ObjectID?
  private let states: CodeStates
  private lazy var verifier = Verifier(states)
  private var knownTrail: CodeTrail?
  let todos: TodoFinder

  /// Nil outside git.
  init?(of code: CodeRepository, at commit: ObjectID? = nil, in surroundings: Surroundings, monitor: Monitor) throws {
    guard code.layout != nil else { return nil }
    self.code = code
    self.commit = commit
    self.monitor = monitor
    states = CodeStates(of: code, in: surroundings)
    todos = TodoFinder(in: try code.git, at: commit)
  }

  var trail: CodeTrail {
    get throws {
      let trail = try knownTrail ?? CodeTrail(of: code, monitor: monitor)
      knownTrail = trail
      return trail
    }
  }

  func background(of task: TaskRecord) -> TaskBackground {
    var background = TaskBackground()
    todos.lookAhead()
    do {
      try translatingErrors {
        try trail.describe(task, in: &background)
        background.todos = try todos.todos(of: task, quickly: true).map { found in
          var todo = found
          todo.task = task.summary
          return todo
        }
      }
    } catch {
      monitor.warnOnce("Its history is left out. \(TransitError(wrapping: error).message)")
    }
    return background
  }

  func holds(_ verification: Verification, of task: TaskRecord) -> Bool {
    do {
      return try translatingErrors {
        try commit.map { verification.codes.contains(try states.hash(of: $0)) }
          ?? verifier.holds(verification, of: task)
      }
    } catch {
      // The tasks themselves can be shown without git.
      monitor.warnOnce(
        "Verifications count as stale, since the code cannot be read. \(TransitError(wrapping: error).message)")
      return false
    }
  }
}

extension StoreView {
  /// What a task's verification says of its code as it is now; nil if it has none.
  package func verified(_ task: TaskRecord) throws -> Verification.State? {
    guard let verification = task.verification else { return nil }
    return try codeView?.holds(verification, of: task) == false ? .stale : verification.outcome
  }

  func verified(_ task: TaskSummary) throws -> Verification.State? {
    task.values[.verification].isEmpty ? nil : try source.task(withID: task.id).flatMap { try verified($0.record) }
  }

  /// What the code knows of a task. The task itself can be shown without git, so a failure is a warning.
  package func codeBackground(of task: TaskRecord) throws -> TaskBackground {
    (try? showsCode ? codeView : nil)?.background(of: task) ?? TaskBackground()
  }

  /// The marks in the tracked files that name a task, by file and line.
  package func todos() throws -> [Todo] {
    var oldNames: [String: [RecordID]]?
    var tasks: [TaskReference: TaskSummary?] = [:]
    let found = try existingCode().todos.all { name in
      oldNames = oldNames ?? (try? files.oldNames())
      return oldNames?[name] != nil
    }
    return try found.map { found in
      var todo = found
      todo.task = try tasks[todo.reference] ?? source.tasks(fitting: todo.reference).first?.record.summary
      tasks[todo.reference] = .some(todo.task)
      return todo
    }
  }

  /// The tasks behind some lines of a file of the code, the latest first.
  package func reasons(for place: CodePlace) throws -> [CodeReason] {
    let view = try existingCode()
    let (path, lines) = try place.resolved(in: code?.layout?.workTree ?? "/")
    do { return try view.trail.reasons(for: path, lines: lines, in: self) } catch let error as GitError
      where ["no such path", "no such ref"].contains(where: { "\(error)".contains($0) })
    {
      throw TransitError.invalid("\(path.quoted) is in no commit yet, so it has no history.")
    }
  }

  func existingCode() throws -> CodeView {
    guard showsCode else { throw TransitError(.forbidden, "This board does not show the code. Ask in a clone.") }
    guard let view = try codeView else {
      throw TransitError(.gitFailed, "The tasks are not in a git repository, so there is no code to look at.")
    }
    return view
  }
}
