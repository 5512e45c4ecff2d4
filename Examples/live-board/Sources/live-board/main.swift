// Draws the board of the repository that the first argument names, and draws it again whenever a task changes.
import Foundation
import TransitKit

let columnWidth = 24

/// Text as one cell of a row. A task's name is anyone's text, so control characters are left out.
func cell(_ text: String) -> String {
  let printable = String(text.unicodeScalars.filter { $0.properties.generalCategory != .control })
  return printable.padding(toLength: columnWidth - 1, withPad: " ", startingAt: 0) + " "
}

func draw(_ board: TaskBoard?, note: String) {
  let columns = board?.columns ?? []
  var lines = [columns.map { cell("\($0.title) (\($0.tasks.count))") }.joined()]
  let height = min(20, columns.map(\.tasks.count).max() ?? 0)
  for row in 0..<height {
    let cards = columns.map { column in column.tasks.dropFirst(row).first }
    lines.append(cards.map { task in cell(task.map { "\($0.handle) \($0.name)" } ?? "") }.joined())
  }
  let clearScreen = "\u{1B}[H\u{1B}[2J"
  FileHandle.standardOutput.write(Data((clearScreen + (lines + ["", note, ""]).joined(separator: "\n")).utf8))
}

do {
  let store = try TaskStore(at: URL(filePath: CommandLine.arguments.dropFirst().first ?? "."))
  let changes = try store.changes()
  draw(try await store.perform { try $0.board() }, note: "Waiting for changes. Ctrl-C quits.")
  for try await change in changes {
    let handles = change.tasks.map(\.handle).joined(separator: ", ")
    do {
      draw(try await store.perform { try $0.board() }, note: handles.isEmpty ? "Updated." : "Changed: \(handles)")
    } catch let error as TransitError where error.code == .notAStore {
      draw(nil, note: "This branch has no tasks.")
    }
  }
} catch {
  FileHandle.standardError.write(Data("\(error.localizedDescription)\n".utf8))
  exit(1)
}
