import TransitKit
import TransitTerminal

extension ClaimContext {
  /// - Parameters:
  ///   - width: Where to wrap; nil leaves text as it was written.
  ///   - withComments: Whether to give what the task's own comments say too.
  func lines(width: Int?, withComments: Bool = true) -> [Line] {
    func section(_ title: String, _ texts: [String]) -> [Line] {
      let body = texts.flatMap { $0.wrapped(to: width.map { $0 - 2 } ?? .max) }.map { Line("  " + $0) }
      return body.isEmpty ? [] : [Line(), Line(title, .bold)] + body
    }
    var lines = parent.map { section("Its parent, \($0.handle) \($0.name)", [$0.description].compactMap { $0 }) } ?? []
    for blocker in blockers {
      lines += section(
        "The last note of its blocker \(blocker.task.handle) \(blocker.task.name)",
        [blocker.lastNote?.text].compactMap { $0 })
    }
    guard withComments else { return lines }
    lines += section("Answers", answers.flatMap { $0.questions.map { "Q: " + $0.text } + ["A: " + $0.answer.text] })
    return lines + section("Why earlier attempts failed", failures.map { "\($0.author): \($0.text)" })
  }
}
