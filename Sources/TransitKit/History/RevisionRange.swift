import TransitCore

/// `A`, `A..B` or `A...B`, as `git diff` reads them.
struct RevisionRange {
  let left: String
  /// Nil stands for the working files.
  let right: String?
  let startsAtFork: Bool

  init(_ text: String) {
    let dots = text.firstRange(of: "...") ?? text.firstRange(of: "..")
    left = dots.map { String(text[..<$0.lowerBound]).nonEmpty ?? "HEAD" } ?? text
    right = dots.map { String(text[$0.upperBound...]).nonEmpty ?? "HEAD" }
    startsAtFork = dots.map { text[$0] == "..." } ?? false
  }
}
