/// A format that tasks can be exported in.
public struct ExportFormat: Sendable, Hashable {
  package enum Kind: String, Sendable, CaseIterable { case json, csv, markdown }

  package let kind: Kind

  package init(_ kind: Kind) { self.kind = kind }

  /// Each record as it is stored. Importing it into an empty store gives back the same files.
  public static let json = ExportFormat(.json)
  /// A row for each task, for a spreadsheet.
  public static let csv = ExportFormat(.csv)
  /// A document for people.
  public static let markdown = ExportFormat(.markdown)
}

extension ExportFormat.Kind: Vocabulary {
  package static var noun: String { "format" }
  package static var errorCode: TransitError.Code { .invalidInput }
}
