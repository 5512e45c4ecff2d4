import TransitAPI
import TransitKit

extension Command {
  static let ask = Command(
    name: "ask", summary: "Have a task wait for a person's answer",
    details:
      "It frees the claim, and the task is not offered until someone answers. \"transit list is:waiting\" lists such tasks. A question of - reads standard input.",
    operands: [Operand(name: "TASK", kind: .task), Operand(name: "QUESTION")], options: [.force], writes: true,
    example: "ask T-1 \"Should old links keep working?\""
  ) { call in
    try call.perform(AskQuestion(about: call.task, call.text(call.operands[1], as: "question")), report: "Asked about")
  }

  static let answer = Command(
    name: "answer", summary: "Answer a task that waits for a person, so that it is offered again",
    details:
      "Whoever claims it next is given the answer. Its failed attempts count from 0 again. A text of - reads standard input.",
    operands: [Operand(name: "TASK", kind: .task), Operand(name: "TEXT")], writes: true,
    example: "answer T-1 \"Yes, redirect them\""
  ) { call in
    try call.perform(AnswerQuestion(call.task, with: call.text(call.operands[1], as: "answer")), report: "Answered")
  }
}
