import Synchronization
import TransitSystem

/// Works out an answer once for all who ask the same at the same time, as every open page does after a change.
///
/// Nobody gets one that was begun before they asked, so none is out of date.
final class SharedAnswers: Sendable {
  private final class Question: Sendable {
    let latest = Mutex<(begun: Duration, answer: [UInt8])?>(nil)
  }

  private let open = Mutex<[[UInt8]: (question: Question, askers: Int)]>([:])

  func answer(to key: [UInt8], by work: () throws -> [UInt8]) throws -> [UInt8] {
    let asked = Waiting.uptime
    let question = open.withLock { open in
      let known = open[key] ?? (Question(), 0)
      open[key] = (known.question, known.askers + 1)
      return known.question
    }
    defer { open.withLock { $0[key] = $0[key].flatMap { $0.askers > 1 ? ($0.question, $0.askers - 1) : nil } } }
    return try question.latest.withLock { latest in
      if let latest, latest.begun > asked { return latest.answer }
      let (begun, answer) = (Waiting.uptime, try work())
      latest = (begun, answer)
      return answer
    }
  }
}
