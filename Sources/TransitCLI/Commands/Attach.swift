import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

private let removing = Option(
  "remove", value: "NAME", repeats: true, "Take this attachment off the task; can be repeated")
private let getting = Option("get", value: "NAME", "Print this attachment's content")
private let naming = Option("name", value: "NAME", "Call the file this; a FILE of - reads standard input, and needs it")

extension Command {
  static let attach = Command(
    name: "attach", summary: "Attach files to a task, or list, print or remove them",
    details: "A file can have \(Limits.attachmentBytes >> 20) MiB. With only a task, it lists the attachments.",
    operands: [Operand(name: "TASK", kind: .task), Operand(name: "FILE", kind: .file, count: 0...Int.max)],
    options: [removing, getting, naming], writes: true, example: "attach T-1 screenshot.png"
  ) { call in
    let paths = Array(call.operands.dropFirst())
    guard [!paths.isEmpty, call.has(removing), call.has(getting)].count(where: \.self) <= 1 else {
      throw call.arguments.failure("Give only one of FILE, --remove and --get.")
    }
    guard !call.has(naming) || paths.count == 1 else { throw call.arguments.failure("--name is for exactly one FILE.") }
    if let name = call[getting] { return try call.printAttachment(named: name) }
    if case let names = call.arguments.all(removing), !names.isEmpty {
      return try call.perform(
        RemoveAttachments(named: names, from: call.task),
        report: "Took \(names.map(\.printable).joined(separator: ", ")) off")
    }
    guard !paths.isEmpty else {
      let attachments = try call.store.task(call.task).attachments
      if attachments.isEmpty, !call.console.isJSON { call.console.note("It has no attachments.") }
      return try call.console.print(json: .array(attachments.map(\.json)), text: table(attachments.map(\.cells)))
    }
    let files = try paths.map { (name: call[naming] ?? $0, content: try call.content(ofFile: $0)) }
    let what = files.count == 1 ? files[0].name.lastPathName.printable : files.count.counted("file")
    try call.perform(AttachFiles(files, to: call.task), report: "Attached \(what) to")
  }
}

extension Invocation {
  fileprivate func content(ofFile path: String) throws -> [UInt8] {
    guard path != "-" else {
      guard has(naming) else { throw arguments.failure("Standard input has no name. Give it one with --name.") }
      return try console.readInput(as: "attachment", limit: Limits.attachmentBytes)
    }
    guard let kind = Files.status(path, followingLinks: true)?.kind, kind != .folder else {
      throw TransitError.invalid("There is no file \(path.quoted). Check the path, or pack a folder into one file.")
    }
    do { return try Files.read(path, limit: Limits.attachmentBytes, followingLinks: true) ?? [] } catch {
      throw error.code == EFBIG ? TransitError.attachmentTooLarge(path) : TransitError.invalid("\(error)")
    }
  }

  fileprivate func printAttachment(named name: String) throws {
    let operation = GetAttachment(named: name, on: try task)
    try store.answer(operation) { output, view in
      if console.isJSON { return try console.print(asItIs: operation.json(of: output, in: view, for: nil)) }
      guard Descriptor.output.isTerminal else { return try console.write(output.content) }
      guard let text = MediaType.text(of: output.content) else {
        throw TransitError.invalid(
          "\(name.quoted) is not text, so a terminal cannot show it. Send it to a file, by adding: > FILE")
      }
      try console.print(document: text)
    }
  }
}
