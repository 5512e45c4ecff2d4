import TransitAPI
import TransitKit

extension Command {
  static let intent = Command(
    name: "intent", summary: "Run one strict JSON request",
    details:
      "The input is the argument, or else standard input. The output, an error too, is JSON. A batch is applied all or nothing.\n\n"
      + "The intents are: \(Intent.names.joined(separator: ", ")).",
    operands: [Operand(name: "NAME", kind: .words(Intent.names)), Operand(name: "JSON", count: 0...1)], writes: true,
    example: "intent update-task '{\"task\": \"T-1\", \"priority\": \"high\"}'"
  ) { call in
    let intent = try Intent.named(call.operands[0])
    let given = call.operands.dropFirst().first { $0 != "-" }
    let bytes = try given?.bytes ?? call.console.readInput(as: "JSON input", limit: Limits.fileBytes)
    let input = try Intent.input(parsing: bytes)
    let step = try intent.step(for: input, fields: call.console.fields)
    try call.console.print(asItIs: step.run(on: call.store))
  }
}
