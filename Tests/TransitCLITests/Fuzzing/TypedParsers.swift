import TransitTerminal

@testable import TransitCore
@testable import TransitKit
@testable import TransitWeb

/// The parsers of what a person types.
extension FuzzedParser {
  static let words = FuzzedParser(name: "words") {
    let dates = [
      "2026-02-08T10:30:00.120+01:00", "2026-W06-7", "2026039T1030", "22/Sep/25 9:26 AM",
      "Mon Feb 06 2023 05:00:00 GMT+0000 (GMT)", "45000.5", "7d", "+2w", "friday",
    ]
    return
      (dates + [
        "T-42", "BACK-2.1", "91c2d7aa", "#3b82f6", "30m", "1.5", "[::ffff:10.0.0.1]", "https://tasks.example:443/",
      ]).map(\.bytes)
  } check: { bytes in
    let text = String(bytes: bytes)
    let imported = try? DateReader(order: nil, samples: [text]).read(text)
    for case let date? in [Timestamp(text), imported, Timestamp(typed: text, now: Timestamp(seconds: 0))] {
      try promise("a time survives being written", Timestamp(date.description) == date)
    }
    if let day = try? CalendarDay(parsing: text, today: CalendarDay(ordinal: 20_000)) {
      try promise("a day survives being written", CalendarDay(day.description) == day)
    }
    if let task = try? TaskReference(parsing: text) {
      try promise("a task's name survives being written", (try? TaskReference(parsing: task.description)) == task)
    }
    if let lease = try? ClaimOptions.lease(parsing: text) { try promise("a lease is not negative", lease >= .zero) }
    if let color = ProjectColor(text) { try promise("a colour has six digits", color.description.utf8.count == 7) }
    if let amount = Amount(text) {
      try promise("an amount survives being written", Amount(amount.description) == amount)
    }
    if let address = IPAddress(text) { try promise("an address has one spelling", IPAddress(address.host) == address) }
    if let url = try? PublicAddress(parsing: text) { try promise("an origin has no path", !url.host.contains("/")) }
    let slug = StorePath.slug(text, fallback: "x").utf8
    try promise("a file name is plain", slug.allSatisfy { $0.isASCIIAlphanumeric || $0 == UInt8(ascii: "-") })
  }

  static let queries = FuzzedParser(name: "queries") {
    [
      "assignee:me label:ui,api -status:idea due:<7d login", "(is:ready OR has:parent) -(no:label @ann) view:mine",
      #"meta.size:"very large" created:2026-01-01..2026-02-01 "a phrase" priority:>=high"#,
    ].map(\.bytes)
  } check: { bytes in
    let text = String(bytes: bytes)
    let stem = QueryCompletion().candidates(for: text).stem
    try promise("completion keeps what was typed", text.utf8.starts(with: stem.utf8))
    do throws(TransitError) {
      _ = try QueryExpression(parsing: text)
    } catch {
      try promise("a refusal holds no escape sequence", !error.hint.utf8.contains(escape))
    }
  }

  static let terminalInput = FuzzedParser(name: "terminal") {
    ["\u{1B}[<0;10;5M\u{1B}[1;5Cé日本\u{1B}[200~pa\r\nste\u{1B}[201~\u{1B}OA\r\u{7F}\u{17}👩‍👩‍👧 words and words".bytes]
  } check: { bytes in
    var decoder = InputDecoder()
    var events = decoder.decode(Array(bytes.prefix(9)))
    events += decoder.decode(Array(bytes.dropFirst(9)))
    events += decoder.flush()
    var field = TextField(multiline: true)
    for event in events {
      if case .key(let key) = event { _ = field.press(key, width: 7) }
      if case .paste(let text) = event { field.insert(text) }
    }
    let layout = field.layout(width: 7)
    try promise("the cursor is in the field", layout.rows.indices.contains(layout.cursor.y))
    let lines = String(bytes: bytes).wrapped(to: 9)
    try promise("wrapped text holds no escape sequence", lines.allSatisfy { !$0.utf8.contains(escape) })
  }

  static let escape: UInt8 = 0x1B
}
