import TransitAPI
import TransitGit
import TransitKit
import TransitSystem
import TransitTerminal

extension Command {
  static let verify = Command(
    name: "verify", summary: "Run a command, and record on a task whether the code passed it",
    details:
      "It shows the command's output, stores none of it, and exits with the command's status. The record has the command, the actor, the time and a hash of the code, "
      + "with uncommitted edits and without the task files. It turns stale once the task's branch holds other code. With --json the command's output goes to standard error.",
    operands: [Operand(name: "TASK", kind: .task)], runsProgram: true, writes: true, example: "verify T-1 -- make test"
  ) { call in
    let store = try call.store
    var process = Subprocess(
      call.arguments.program[0], Array(call.arguments.program.dropFirst()), variables: call.console.variables)
    process.keepsOutputClear = call.console.isJSON
    let folder = try call.folderOfCode(at: store.codeRoot())
    let task = try store.verify(call.task, command: call.arguments.program.map(\.shellWord).joined(separator: " ")) {
      let status = try Host.working(in: folder) { try call.status(of: process) }
      // Whoever stops it has learnt nothing about the code.
      guard status != 128 + SIGINT else { throw QuietFailure(status: status) }
      return Int(status)
    }
    try store.read { view in
      let state = try view.verified(task)
      if call.console.isJSON {
        try call.console.print(view.json(of: task))
      } else {
        call.console.say(task.headline + ": " + Theme.mark(state ?? .stale))
      }
      if state == .stale {
        call.console.warn(
          "The command has changed tracked files, or the task has a branch with other code, here or on the remote. Verify that code."
        )
      }
    }
    if let status = task.verification?.status, status != 0 { throw QuietFailure(status: Int32(status)) }
  }

  static let why = Command(
    name: "why", summary: "List the tasks behind a file, or some of its lines",
    details:
      "It goes by git blame, so it follows renames and passes over blame.ignoreRevsFile. A commit is a task's if its message has the task's number or old name, "
      + "or if the merge of the task's branch brought it in.",
    operands: [Operand(name: "FILE[:LINE[-LINE]]", kind: .file)], pages: true, example: "why code.txt:1"
  ) { call in
    let place = CodePlace(call.operands[0], in: Files.realPath(call[.directory] ?? "."))
    let reasons = try call.answer(ExplainCode(at: place)) { reasons, _ in
      reasons.flatMap { reason in
        let task = reason.task
        return [
          Line(task.handle, .bold) + Line(" " + task.name)
            + Line("  " + task.status.rawValue, Theme.style(of: task.status))
        ]
          + table(reason.commits.map(\.codeCells), indent: 2)
      }
    }
    if reasons.isEmpty, !call.console.isJSON { call.console.note("No commit behind that code is a task's.") }
  }

  static let todos = Command(
    name: "todos", summary: "List each TODO(T-42) and FIXME(T-42) in the tracked files",
    operands: [Operand(name: "TASK", kind: .task, count: 0...1)], pages: true, example: "todos"
  ) { call in
    let todos = try call.answer(QueryTodos(of: call.operands.isEmpty ? nil : call.task)) { todos, _ in
      table(
        todos.map { todo in
          let status =
            todo.task.map { Line($0.status.rawValue, Theme.style(of: $0.status)) }
            ?? Line("no such task", Style(color: .red))
          return [
            Line(todo.place), Line(todo.task?.handle ?? todo.reference.description, .bold), status,
            Line(todo.text, .dim),
          ]
        })
    }
    if todos.isEmpty, !call.console.isJSON {
      call.console.note("No tracked file has a TODO or FIXME for \(call.operands.isEmpty ? "a" : "that") task.")
    }
  }
}

extension Invocation {
  /// Where to run a command on the code. That must be in the working tree whose hash is recorded.
  fileprivate func folderOfCode(at root: String) throws -> String {
    guard let folder = Files.realPath(self[.directory] ?? "."),
      RepositoryLayout.searchPath(from: folder, variables: console.variables).first(where: {
        RepositoryLayout(workTree: $0) != nil
      }) == root
    else {
      throw TransitError.invalid(
        "This folder is not in \(root.printable), whose code would be recorded. Run it there, or in the code's repository set transit.dir."
      )
    }
    return folder
  }

  /// As a shell gives it, also for a program that cannot be started.
  fileprivate func status(of process: Subprocess) throws -> Int32 {
    do { return try process.runInForeground().status } catch let error as SystemError {
      let advice =
        process.program.contains(" ")
        ? " Give its arguments apart, or run it as: sh -c \(process.program.shellWord)" : ""
      console.report(
        TransitError.invalid(
          "\(process.program.quoted) \(error.isMissing ? "was not found" : "cannot be run"), so nothing was recorded.\(advice)"
        ))
      throw QuietFailure(status: error.isMissing ? 127 : 126)
    }
  }
}
