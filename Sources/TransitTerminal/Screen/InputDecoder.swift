import TransitCore

/// Turns a terminal's bytes into keys, mouse events and pastes, however they are split between reads.
///
/// What it does not know, it drops whole. No part of a report or of a key with Alt is ever taken for a typed letter.
package struct InputDecoder: Sendable {
  /// The letters after Esc that start a text: an answer about colours, the clipboard or the terminal's name.
  private static let textOpeners = "]P_^X".bytes
  /// The most bytes of an unfinished sequence that are kept.
  private static let longestSequence = 64

  private var pending: ArraySlice<UInt8> = []
  private var pasted: [UInt8]?
  /// Whether the last event was an Esc that a pause decided, so that the rest of a sequence may yet come.
  private var followsEscape = false

  package init() {}

  /// Whether the bytes so far could be a key or the start of a sequence. Only a pause can tell.
  var isUndecided: Bool {
    guard pasted == nil, let first = pending.first else { return false }
    return first != .escape || pending.drop { $0 == .escape }.count <= 1
  }

  package mutating func decode(_ bytes: [UInt8]) -> [InputEvent] {
    let isLateRest = followsEscape && bytes.count > 1 && bytes.first == .openBracket
    followsEscape = false
    pending = Array(pending + (isLateRest ? [.escape] : []) + bytes)[...]
    var events: [InputEvent] = []
    while !pending.isEmpty, let length = pasted == nil ? step(into: &events) : continuePaste(into: &events) {
      pending.removeFirst(length)
    }
    if pasted == nil, pending.count > Self.longestSequence {
      // Its start says how it ends, and what lies between is of no use.
      pending = pending.prefix(Self.longestSequence - 1) + pending.suffix(1)
    }
    return events
  }

  /// Ends a wait for the rest of a sequence. One that is well under way is still waited for.
  package mutating func flush() -> [InputEvent] {
    guard isUndecided else { return [] }
    defer { pending = [] }
    followsEscape = pending.last == .escape
    return followsEscape ? pending.map { _ in .key(.escape) } : []
  }

  /// Decodes one event and returns its length, or nil if more bytes are needed.
  private mutating func step(into events: inout [InputEvent]) -> Int? {
    let start = pending.startIndex
    if let length = expandEightBitControl() { return length }
    guard pending[start] == .escape else {
      guard let (key, length) = key(at: start) else { return nil }
      if let key { events.append(.key(key)) }
      return length
    }
    guard let opener = pending.firstIndex(where: { $0 != .escape }) else { return nil }
    let end: Int?
    switch pending[opener] {
    case .openBracket, UInt8(ascii: "O"):
      var found: [InputEvent] = []
      end = endOfSequence(openedAt: opener, into: &found)
      // A second Esc is how some terminals send Alt.
      if opener == start + 1 { events += found }
    case let byte where Self.textOpeners.contains(byte): end = endOfText(after: opener)
    default: end = key(at: opener).map { opener + $0.length }
    }
    return end.map { $0 - start }
  }

  /// Rewrites a control in its 8-bit form, bare or in UTF-8, as Esc and a letter. Returns 0 if there was one.
  private mutating func expandEightBitControl() -> Int? {
    let lead: UInt8 = 0xC2
    let rest = pending.first == lead ? pending.dropFirst() : pending
    guard let control = rest.first, (0x80...0x9F).contains(control) else { return nil }
    pending = [.escape, control - 0x40] + rest.dropFirst()
    return 0
  }

  /// One character; its key is nil if it is not UTF-8. Nil if more bytes are needed.
  private func key(at start: Int) -> (key: Key?, length: Int)? {
    let first = pending[start]
    let length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0xC0 ? 2 : 1
    guard pending.endIndex - start >= length else { return nil }
    guard let character = String(validating: pending[start..<start + length], as: UTF8.self)?.first else {
      return (nil, 1)
    }
    let named: [UInt8: Key] = [
      .carriageReturn: .enter, .lineFeed: .enter, .tab: .tab, .delete: .backspace, .backspace: .backspace,
    ]
    if let key = named[first] { return (key, length) }
    return (
      first < .space ? .control(Character(Unicode.Scalar(first + UInt8(ascii: "a") - 1))) : .character(character),
      length
    )
  }

  private mutating func endOfSequence(openedAt opener: Int, into events: inout [InputEvent]) -> Int? {
    guard let last = pending[(opener + 1)...].firstIndex(where: { $0 >= UInt8(ascii: "@") || $0 < .space }) else {
      return nil
    }
    // A control key cuts a broken sequence short, and still counts.
    guard pending[last] >= .space else { return last }
    let body = String(bytes: pending[opener + 1..<last])
    let final = Unicode.Scalar(pending[last])
    // A legacy mouse report has three raw bytes after its last letter, and a function key of the Linux console one.
    let rawLengths: [Unicode.Scalar: Int] = ["M": 3, "[": 1]
    if body.isEmpty, pending[opener] == .openBracket, let raw = rawLengths[final] {
      return last + raw < pending.endIndex ? last + raw + 1 : nil
    }
    if (body, final) == ("200", "~") {
      pasted = []
    } else if let event = Self.mouse(body, final).map(InputEvent.mouse) ?? Self.key(body, final).map(InputEvent.key) {
      events.append(event)
    }
    return last + 1
  }

  /// A text ends with a bell, or with Esc and a backslash. Any other control cuts it short.
  private func endOfText(after opener: Int) -> Int? {
    let bell: UInt8 = 7
    guard let control = pending[(opener + 1)...].firstIndex(where: { $0 < .space }) else { return nil }
    guard pending[control] == .escape else { return pending[control] == bell ? control + 1 : control }
    guard control + 1 < pending.endIndex else { return nil }
    return pending[control + 1] == .backslash ? control + 2 : control
  }

  private mutating func continuePaste(into events: inout [InputEvent]) -> Int? {
    let ending = "\u{1B}[201~".bytes
    guard let end = pending.firstRange(of: ending) else {
      let safe = pending.count - ending.count
      if safe > 0 { pasted? += pending.prefix(safe) }
      return safe > 0 ? safe : nil
    }
    let text = String(bytes: (pasted ?? []) + pending[..<end.lowerBound])
    events.append(
      .paste(text.split(omittingEmptySubsequences: false) { $0 == "\r" || $0 == "\r\n" }.joined(separator: "\n")))
    pasted = nil
    return end.upperBound - pending.startIndex
  }

  private static func key(_ body: String, _ final: Unicode.Scalar) -> Key? {
    let isByWord = body.hasSuffix(";5") || body.hasSuffix(";3")
    if final == "~" {
      return ["1": .home, "7": .home, "4": .end, "8": .end, "3": .delete, "5": .pageUp, "6": .pageDown][body]
    }
    return [
      "A": .up, "B": .down, "C": isByWord ? .wordRight : .right, "D": isByWord ? .wordLeft : .left, "H": .home,
      "F": .end, "Z": .backTab,
    ][final]
  }

  private static func mouse(_ body: String, _ final: Unicode.Scalar) -> Mouse? {
    guard let numbers = body.removingPrefix("<")?.pieces(separatedBy: ";").compactMap({ UInt16($0).map(Int.init) }),
      numbers.count == 3,
      let kind: Mouse.Kind = [0: final == "M" ? .press : .release, 32: .drag, 64: .wheelUp, 65: .wheelDown][
        numbers[0] & ~28]
    else { return nil }
    return Mouse(kind, x: numbers[1] - 1, y: numbers[2] - 1)
  }
}
