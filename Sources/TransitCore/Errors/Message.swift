/// Sentences for a person, in which each step to take is left for a front end to word.
///
///     let message: Message = "The branch kept moving. \(step: .sync) again."
package struct Message: Sendable, Hashable {
  private enum Piece: Sendable, Hashable {
    case text(String)
    case step(Remedy)
  }

  private var pieces: [Piece] = []

  package init(_ text: String) { pieces = [.text(text)] }

  /// Joins messages with spaces.
  package init(joining messages: [Message?]) {
    pieces = Array(messages.compactMap { $0?.pieces }.joined(separator: [.text(" ")]))
  }

  package static func + (first: Message, second: Message) -> Message {
    var joined = first
    joined.pieces += second.pieces
    return joined
  }

  package var remedies: [Remedy] {
    pieces.compactMap { if case .step(let remedy) = $0 { remedy } else { nil } }
  }

  /// The message in words that suit any front end.
  package var plainText: String { text(wording: \.plainWording) }

  /// The message with each step as a front end words it. A step that ends the message also ends its sentence.
  ///
  /// Every error and warning becomes text here, so this is where their length is bounded.
  package func text(wording: (Remedy) -> Remedy.Wording) -> String {
    var text = ""
    for (position, piece) in pieces.enumerated() {
      switch piece {
      case .text(let words): text += words.abridged(toBytes: Limits.messagePieceBytes)
      case .step(let remedy):
        let words = Self.words(for: wording(remedy), isLast: position == pieces.count - 1)
        let startsSentence = text.isEmpty || text.hasSuffix(". ") || text.hasSuffix("? ")
        text += startsSentence ? words.prefix(1).uppercased() + words.dropFirst() : words
      }
    }
    return text.abridged()
  }

  package func rephrased(by phrase: (Remedy) -> String?) -> String {
    text { remedy in phrase(remedy).map(Remedy.Wording.phrase) ?? remedy.plainWording }
  }

  /// A command at the very end stands bare, so that it can be copied.
  private static func words(for wording: Remedy.Wording, isLast: Bool) -> String {
    switch wording {
    case .command(let command): isLast ? "run: \(command)" : "run \"\(command)\""
    case .guide(let lead, let command): isLast ? "\(lead): \(command)" : "\(lead) \"\(command)\""
    case .phrase(let phrase): isLast ? phrase + "." : phrase
    }
  }
}

/// A message as one process leaves it for another.
extension Message {
  package var json: JSON {
    .array(
      pieces.map { piece in
        switch piece {
        case .text(let text): .string(text)
        case .step(let remedy): JSON([remedy.action.rawValue] + remedy.arguments)
        }
      })
  }

  package init(json: JSON) {
    pieces = (json.array ?? []).map { item in
      guard let words = item.array?.compactMap(\.string), let action = words.first else {
        return .text(item.string ?? "")
      }
      return .step(Remedy(Remedy.Action(rawValue: action), Array(words.dropFirst())))
    }
  }
}

extension Message: ExpressibleByStringInterpolation {
  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var message = Message(joining: [])

    package init(literalCapacity: Int, interpolationCount: Int) {}

    package mutating func appendLiteral(_ text: String) {
      if !text.isEmpty { message.pieces.append(.text(text)) }
    }

    package mutating func appendInterpolation(_ value: some CustomStringConvertible) {
      appendLiteral(value.description)
    }

    package mutating func appendInterpolation(_ other: Message) { message.pieces += other.pieces }

    package mutating func appendInterpolation(step action: Remedy.Action, _ arguments: String...) {
      appendInterpolation(step: action, arguments)
    }

    package mutating func appendInterpolation(step action: Remedy.Action, _ arguments: [String]) {
      message.pieces.append(.step(Remedy(action, arguments)))
    }

    package mutating func appendInterpolation(git arguments: String...) { appendInterpolation(git: arguments) }

    package mutating func appendInterpolation(git arguments: [String]) {
      message.pieces.append(.step(Remedy(.runGit, arguments)))
    }
  }

  package init(stringLiteral text: String) { self.init(text) }
  package init(stringInterpolation: StringInterpolation) { self = stringInterpolation.message }
}
