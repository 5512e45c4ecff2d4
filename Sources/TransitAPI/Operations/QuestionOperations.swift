import TransitKit

package struct AskQuestion: TaskOperation {
  package static let signature = Signature(
    "ask", "Free a task, to wait for a person's answer.",
    takes: [.task, Parameter("question", .string, required: true), .fields.unadvertised], effect: .overwrites,
    usesNetwork: true,
    isAboutClaims: true)

  private let task: TaskReference
  private let question: String

  package init(about task: TaskReference, _ question: String) {
    self.task = task
    self.question = question
  }

  package init(_ input: Input) throws { self.init(about: try input.task, input.string("question") ?? "") }

  package func apply(in transaction: Transaction) throws -> RecordID { try transaction.ask(about: task, question) }
}

package struct AnswerQuestion: TaskOperation {
  package static let signature = Signature(
    "answer", "Offer a waiting task again.",
    takes: [.task, Parameter("text", .string, required: true), .fields.unadvertised],
    effect: .adds, usesNetwork: true, isAboutClaims: true)

  private let task: TaskReference
  private let text: String

  package init(_ task: TaskReference, with text: String) {
    self.task = task
    self.text = text
  }

  package init(_ input: Input) throws { self.init(try input.task, with: input.string("text") ?? "") }

  package func apply(in transaction: Transaction) throws -> RecordID { try transaction.answer(task, with: text) }
}
