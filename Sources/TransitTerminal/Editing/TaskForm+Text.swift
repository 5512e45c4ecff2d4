import TransitCore

/// The form as a file in an editor.
extension TaskForm {
  /// The metadata that fits on a line of the editor's text. The rest is left as it is.
  private var plainMetadata: [String: String] {
    metadata.filter { key, value in !key.contains("=") && [key, value].allSatisfy { $0 == $0.printable.trimmed } }
  }

  /// The form as a file for an editor.
  package var text: String {
    let lines =
      fields.map { "\($0.formName): \(values[$0] ?? "")" }
      + plainMetadata.sorted { $0.key < $1.key }.map { "meta: \($0)=\($1)" }
    let help = [
      "# Lists take commas. Add metadata as \"meta: KEY=VALUE\". The description is all that follows the dashes.",
      "---",
    ]
    return (lines + help + [description]).joined(separator: "\n") + "\n"
  }

  /// The edit that a saved file asks for. An empty file asks for none.
  package func edit(reading text: String) throws -> TaskEdit {
    guard !text.trimmed.isEmpty else { return TaskEdit() }
    var new = self
    for key in plainMetadata.keys { new.metadata[key] = nil }
    let lines = text.lines
    guard let rule = lines.firstIndex(where: { $0.trimmed == "---" }) else {
      throw TransitError.invalid("The line \"---\" between the fields and the description is missing.")
    }
    for (index, line) in lines[..<rule].enumerated() where !line.trimmed.isEmpty && !line.hasPrefix("#") {
      let (name, value) = line.cut(at: ":") ?? (line, "")
      if name.looseKey == "meta", let (key, value) = value.cut(at: "=") {
        new.metadata[key.trimmed] = value.trimmed
      } else if let field = fields.first(where: { $0.formName.looseKey == name.looseKey }) {
        new.values[field] = value
      } else {
        let names = fields.map(\.formName)
        throw TransitError.invalid(
          "Line \(index + 1), \(line.quoted), is not a field.\(Suggestion.sentence(for: name, among: names))")
      }
    }
    // An editor that turned every line end into CRLF has not changed the description.
    let hasCarriageReturns = lines[rule].utf8.last == .carriageReturn
    let bodyLines = lines[(rule + 1)...].map { hasCarriageReturns ? $0.removingSuffix("\r") ?? $0 : $0 }
    let body = bodyLines.joined(separator: "\n")
    new.description = body.removingSuffix("\n") ?? body
    return try edit(to: new)
  }
}

extension TaskField {
  fileprivate var formName: String { title.lowercased().replacing(" ", with: "-") }
}
