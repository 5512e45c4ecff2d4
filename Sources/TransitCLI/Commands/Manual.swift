import TransitKit

extension Command {
  static let manual = Command(
    name: "__manual", summary: "Print the man page, or the command reference as Markdown",
    operands: [Operand(name: "man|markdown")],
    example: "__manual man"
  ) { call in try call.console.print(document: call.operands[0] == "man" ? ManPage.text : Reference.text) }
}
