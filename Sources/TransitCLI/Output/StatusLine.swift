import TransitKit
import TransitSystem

/// One line on standard error that says what a long command is doing, and is written over.
struct StatusLine: Sendable {
  let isShown: Bool

  func show(_ text: String) { put(text.printable + "…") }
  func clear() { put("") }

  private func put(_ text: String) {
    // With standard error gone there is nobody left to tell.
    if isShown { try? Descriptor.errors.write("\r\u{1B}[K\(text)\r".bytes) }
  }
}
