import TransitKit

private let fileName = Parameter("name", .string, required: true)

/// As an intent it takes the content itself, so that no caller can have a file of this machine read.
package struct AttachFiles: TaskOperation {
  package static let signature = Signature(
    "add-attachment", "Attach a file to a task.",
    takes: [.task, fileName, Parameter("base64", .string, "Its content", required: true), .fields],
    effect: .adds, tool: .unlisted())

  private let task: TaskReference
  private let files: [(name: String, content: [UInt8])]

  package init(_ files: [(name: String, content: [UInt8])], to task: TaskReference) {
    (self.files, self.task) = (files, task)
  }

  package init(_ input: Input) throws {
    guard let content = [UInt8](base64: input.string("base64") ?? "") else {
      throw TransitError.invalid(
        "\"base64\" is not Base64. Give the file's content in that encoding, with its padding.")
    }
    self.init([(input.string(fileName.name) ?? "", content)], to: try input.task)
  }

  package func apply(in transaction: Transaction) throws -> RecordID {
    for (name, content) in files { try transaction.attach(content, named: name, to: task) }
    return try transaction.task(task).id
  }
}

package struct RemoveAttachments: TaskOperation {
  package static let signature = Signature(
    "remove-attachment", "Take an attachment off a task.", takes: [.task, fileName, .fields], effect: .changes,
    tool: .unlisted())

  private let task: TaskReference
  private let names: [String]

  package init(named names: [String], from task: TaskReference) { (self.names, self.task) = (names, task) }

  package init(_ input: Input) throws { self.init(named: input.strings(fileName.name), from: try input.task) }

  package func apply(in transaction: Transaction) throws -> RecordID {
    // Removing one can free a name for another, so the last goes first.
    let all = try transaction.task(task)
    let lines = all.attachmentsByLine.sorted { $1.line.precedes($0.line) }.map(\.attachment)
    for name in names { _ = try all.attachment(named: name) }
    for attachment in lines where names.contains(attachment.name) {
      try transaction.removeAttachment(named: attachment.name, from: task)
    }
    return all.id
  }
}

package struct GetAttachment: ReadOperation {
  package typealias Output = (attachment: Attachment, content: [UInt8])

  package static let signature = Signature(
    "get-attachment", "See a task's attachment.", takes: [.task, fileName], effect: .reads, tool: .init(isFile: true))

  private let task: TaskReference
  private let name: String

  package init(named name: String, on task: TaskReference) { (self.name, self.task) = (name, task) }

  package init(_ input: Input) throws { self.init(named: input.string(fileName.name) ?? "", on: try input.task) }

  package func answer(from view: StoreView) throws -> Output {
    let record = try view.stored(task).record
    let attachment = try record.attachment(named: name)
    return (attachment, try view.content(of: attachment, on: record))
  }

  package func json(of output: Output, in view: StoreView, for fields: FieldSelection?) -> JSON {
    output.attachment.json.adding(["base64": .string(output.content.base64)])
  }
}
