import TransitCore

package enum Key: Hashable, Sendable {
  case character(Character)
  /// Ctrl with a lower-case letter.
  case control(Character)
  case up, down, left, right, wordLeft, wordRight, home, end, pageUp, pageDown
  case enter, tab, backTab, backspace, delete, escape
}

package struct Mouse: Hashable, Sendable {
  package enum Kind: Sendable { case press, drag, release, wheelUp, wheelDown }

  package let kind: Kind
  /// Counted from 0.
  package let x: Int
  package let y: Int

  package init(_ kind: Kind, x: Int, y: Int) {
    self.kind = kind
    self.x = x
    self.y = y
  }
}

package enum InputEvent: Hashable, Sendable {
  case key(Key)
  case mouse(Mouse)
  case paste(String)
}

/// Turns a terminal's bytes into keys, mouse events and pastes, however they are split between reads.
package struct InputDecoder: Sendable {
  private var pending: ArraySlice<UInt8> = []
  private var pasted: [UInt8]?

  package init() {}

  /// Whether the bytes so far could be the Esc key or the start of a sequence. Only a pause can tell.
  package var isUndecided: Bool { !pending.isEmpty && pasted == nil }

  package mutating func decode(_ bytes: [UInt8]) -> [InputEvent] {
    pending = Array(pending + bytes)[...]
    var events: [InputEvent] = []
    while !pending.isEmpty, let length = pasted == nil ? step(into: &events) : continuePaste(into: &events) {
      pending.removeFirst(length)
    }
    return events
  }

  /// Ends a wait for the rest of a sequence.
  package mutating func flush() -> [InputEvent] {
    defer { pending = [] }
    return pending == [.escape] ? [.key(.escape)] : []
  }

  /// Decodes one event and returns its length, or nil if more bytes are needed.
  private mutating func step(into events: inout [InputEvent]) -> Int? {
    let start = pending.startIndex
    let first = pending[start]
    guard first == .escape else {
      let length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0xC0 ? 2 : 1
      guard pending.count >= length else { return nil }
      guard let character = String(validating: pending.prefix(length), as: UTF8.self)?.first else { return 1 }
      let named: [UInt8: Key] = [
        .carriageReturn: .enter, .lineFeed: .enter, .tab: .tab, .delete: .backspace, .backspace: .backspace,
      ]
      events.append(
        .key(
          named[first]
            ?? (first < .space
              ? .control(Character(Unicode.Scalar(first + UInt8(ascii: "a") - 1))) : .character(character))))
      return length
    }
    guard pending.count > 1 else { return nil }
    guard pending[start + 1] == .openBracket || pending[start + 1] == UInt8(ascii: "O") else {
      events.append(.key(.escape))
      return 1
    }
    guard let end = pending.dropFirst(2).firstIndex(where: { $0 >= UInt8(ascii: "@") || $0 < .space }) else {
      return pending.count > 64 ? pending.count : nil
    }
    let body = String(bytes: pending[start + 2..<end])
    let final = Unicode.Scalar(pending[end])
    if (body, final) == ("200", "~") {
      pasted = []
    } else if let event = Self.mouse(body, final).map(InputEvent.mouse) ?? Self.key(body, final).map(InputEvent.key) {
      events.append(event)
    }
    return end + 1 - start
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
