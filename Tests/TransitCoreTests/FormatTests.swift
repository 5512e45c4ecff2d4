import Testing
import TransitCore
import TransitSystem

@testable import TransitTestSupport

@Suite struct FormatTests {
  private static let kinds: [String: StorePath.Kind] = [
    "task": .task, "project": .project, "milestone": .milestone, "comment": .comment,
  ]

  private func text(_ lines: JSON) -> [UInt8] {
    ((lines.array ?? []).compactMap(\.string).joined(separator: "\n") + "\n").bytes
  }

  @Test func vectorsReadAndWriteAsSpecified() throws {
    for vector in try vectors("records") {
      let kind: StorePath.Kind = try #require(Self.kinds[vector["kind"].string ?? ""])
      let name = Testing.Comment(rawValue: vector["name"].compactText)
      if let line = vector["errorLine"].integer {
        #expect(
          #expect(throws: ParseError.self, name) { try AnyRecord(kind, file: text(vector["input"])) }?.line == line,
          name)
        continue
      }
      for input in [vector["input"], vector["canonical"]] where input != .null {
        #expect(
          String(bytes: try AnyRecord(kind, file: text(input)).record.file)
            == String(bytes: text(vector["canonical"])),
          name)
      }
    }
  }

  @Test func namesDatesAndDerivedIDsMatchTheVectors() throws {
    for vector in try vectors("values") {
      let input = vector["input"].string ?? ""
      let result: String? =
        switch vector["kind"] {
        case "slug": StorePath.slug(input, fallback: "task")
        case "date": Timestamp(input)?.description
        default: try RecordID(derivedFrom: input.lines).description
        }
      #expect(JSON(result) == vector["output"], "\(input)")
    }
  }

  @Test func decodeThenEncodeIsTheIdentity() throws {
    var random = Seeded(1)
    for _ in 0..<500 {
      let task = random.task()
      let decoded = try TaskRecord(file: task.file)
      #expect(decoded == task)
      #expect(decoded.file == task.file)
      #expect(Timestamp(task.creationDate.date) == task.creationDate)
      #expect(RecordID(task.id.uuid) == task.id)
      #expect(task.id.uuid.uuidString.lowercased() == task.id.description)
    }
  }

  @Test func aFileReadsTheSameInAnyEncoding() throws {
    var random = Seeded(2)
    var task = TaskRecord(
      id: random.id(), name: "Café – “new”", type: .bug, projectID: random.id(), creationDate: Timestamp(seconds: 9))
    task.values[.description] = .text("two\nlines")
    let text = String(bytes: task.file)
    let windows: [Character: UInt8] = ["é": 0xE9, "–": 0x96, "“": 0x93, "”": 0x94]
    let variants: [[UInt8]] = [
      [0xEF, 0xBB, 0xBF] + text.lines.joined(separator: "\r\n").bytes,
      [0xFF, 0xFE] + text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] },
      text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] },
      text.map { windows[$0] ?? $0.asciiValue ?? 0 },
    ]
    for bytes in variants { #expect(try TaskRecord(file: bytes) == task) }
  }

  @Test func aCompletionDateExistsExactlyWhenTheStatusIsTerminal() {
    var random = Seeded(3)
    var task = random.task()
    for _ in 0..<2000 {
      let before = task
      let status = random.pick(TaskStatus.allCases)
      task.move(to: status, at: task.lastStatusChangeDate.adding(seconds: random.below(7) - 3))
      #expect(task.completionDate == (status.isTerminal ? task.lastStatusChangeDate : nil))
      #expect(status == before.status ? task == before : task.lastStatusChangeDate > before.lastStatusChangeDate)
    }
  }

  @Test func everyWayOfNamingATaskIsRead() throws {
    for text in ["T-42", "t-42", "42", " 42 "] { #expect(try TaskReference(parsing: text) == .number(42)) }
    let id = try #require(RecordID("12345678-5717-4562-b3fc-2c963f66afa6"))
    for text in ["12345678", "12345678-57", id.description.uppercased()] {
      #expect(try TaskReference(parsing: text).matches(id: id, number: nil))
    }
    #expect(try TaskReference(parsing: "abc1234").key == .oldName("abc1234"))
    for text in ["", "T-", "abcdefg", "-1", "99999999999999999999999999999999999"] {
      #expect(failure { try TaskReference(parsing: text) }?.code == .taskNotFound)
    }
  }
}
