import TransitAPI
import TransitKit

extension Command {
  /// An intent as a command, with an option for each key of its input. So an operation needs no code here to be run.
  init(_ intent: Intent) {
    let signature = intent.signature
    let taken = Set((Option.global + Option.ofWrites).map(\.name))
    let pairs = signature.parameters.map { (parameter: $0, option: Option($0)) }.filter {
      !taken.contains($0.option.name)
    }
    let negations = pairs.filter { $0.option.value == nil && !$0.option.name.hasPrefix("no-") }.map {
      (key: $0.parameter.name, option: Option("no-" + $0.option.name, "Give false"))
    }
    let required = pairs.filter(\.parameter.isRequired).map(\.option.synopsis)
    self.init(
      name: signature.name, summary: signature.summary.removingSuffix(".") ?? signature.summary,
      details: "It runs the intent of that name, and prints its JSON.",
      options: pairs.map(\.option) + negations.map(\.option),
      writes: signature.effect != .reads, example: ([signature.name] + required).joined(separator: " ")
    ) { call in
      let members = try pairs.filter { call.has($0.option) }.map { parameter, option in
        JSONObject.Member(parameter.name, try parameter.kind.value(of: call.arguments.all(option)))
      }
      let denied = negations.filter { call.has($0.option) }.map { JSONObject.Member($0.key, false) }
      let step = try intent.step(for: .object(JSONObject(members + denied)), fields: call.console.fields)
      try call.console.print(asItIs: step.run(on: call.store))
    }
  }
}

extension Option {
  /// `ifStatus` becomes `--if-status`.
  fileprivate init(_ parameter: Parameter) {
    let name = parameter.name.flatMap { $0.isUppercase ? "-" + $0.lowercased() : String($0) }
    self.init(String(name), value: String(name).uppercased(), parameter.help ?? "")
    switch parameter.kind {
    case .boolean: value = nil
    case .task: kind = .task
    case .list, .oneOrMore: repeats = true
    case .word, .ownWord: choices = parameter.kind.words ?? []
    default: break
    }
  }
}

extension Parameter.Kind {
  fileprivate func value(of words: [String]) throws -> JSON {
    let word = words.last ?? ""
    switch self {
    case .boolean: return true
    case .integer: return Int(word).map { JSON($0) } ?? .string(word)
    case .string, .word, .ownWord, .number, .task, .keys: return .string(word)
    case .item: return (try? JSON(parsing: word.bytes))?.object.map(JSON.object) ?? .string(word)
    case .object, .link, .pairs: return try Intent.input(parsing: word.bytes)
    case .list(let item), .oneOrMore(let item):
      return .array(try words.flatMap { try (try? JSON(parsing: $0.bytes))?.array ?? [item.value(of: [$0])] })
    }
  }
}
