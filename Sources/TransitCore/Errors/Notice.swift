/// Something that a person should know about, though the operation went on.
public struct Notice: Sendable, Hashable, CustomStringConvertible {
  /// Whether something needs attention, as opposed to a report of progress.
  public let isWarning: Bool
  /// The file that was skipped, if that is what the notice is about.
  public let problem: FileProblem?
  package let message: Message

  package init(_ message: Message, isWarning: Bool = true, problem: FileProblem? = nil) {
    self.message = message
    self.isWarning = isWarning
    self.problem = problem
  }

  /// The notice in sentences.
  public var description: String { message.plainText }

  /// The notice with some steps in your own words, each starting with a verb in lower case. Nil keeps the usual words.
  public func description(wording: (Remedy) -> String?) -> String { message.rephrased(by: wording) }

  /// The steps that the notice names, in its order.
  public var remedies: [Remedy] { message.remedies }
}
