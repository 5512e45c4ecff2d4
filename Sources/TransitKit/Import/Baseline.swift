import TransitCore

/// What an import compares a task with, to tell a change in the file from an edit made here.
struct Baseline {
  /// A trip through Transit's own exports must not disturb the marks of the tracker that a task came from.
  static let trackerKey = ImportMarks.key
  static let ownKey = "csvMarks"

  /// Where the task keeps the marks of this import.
  let key: String
  /// The marks of the values that are no news if the file has them.
  let said: Set<String>
  /// The marks of the values that nobody here has chosen since.
  let unedited: Set<String>
  /// Whether the marks are written even if no value changes. A task that comes back from an export the same needs none.
  let isAlwaysRenewed: Bool
  /// Stands for the export that the file was made from, and is kept among the marks.
  private let exportMark: String?

  /// - Parameters:
  ///   - key: Where the task keeps the marks.
  ///   - last: The marks of the last import.
  ///   - exported: The marks that Transit's own export gave the task, before anyone edited the file.
  init(key: String, last: String?, exported: String?) {
    self.key = key
    let lastMarks = SourceMarks.parse(last)
    let exportedMarks = SourceMarks.parse(exported)
    exportMark = exported.flatMap(Self.mark(ofExport:))
    unedited = lastMarks.union(exportedMarks)
    isAlwaysRenewed = !lastMarks.isEmpty && exported == nil
    if exportMark.map(lastMarks.contains) ?? true {
      said = lastMarks
    } else {
      said = lastMarks.isEmpty ? exportedMarks : lastMarks.intersection(exportedMarks)
    }
  }

  static func mark(ofExport marks: String) -> String? {
    marks.isEmpty ? nil : String(Fingerprint.of(marks.bytes) >> 32, width: 8, radix: 16)
  }

  func merge(of field: StoredField) -> OutsideMerge<JSON?> {
    OutsideMerge {
      said.contains(SourceMarks.mark(field, $0))
    } isUnedited: { value in
      let hasNoMark = value == nil || (value == .null && !SourceMarks.alwaysMarked.contains(field.taskField))
      return hasNoMark || unedited.contains(SourceMarks.mark(field, value))
    }
  }

  /// The marks to keep after importing a version of the task.
  func marks(of task: TaskRecord) -> JSON {
    let marks = SourceMarks.of(task)
    return exportMark.map { .string("\(marks.string ?? "") \($0)") } ?? marks
  }
}
