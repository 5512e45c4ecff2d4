/// How text looks.
package struct Style: Hashable, Sendable {
  package enum Color: Hashable, Sendable {
    /// One of the terminal theme's own colours, which suit its background.
    case theme(UInt8)
    case rgb(UInt32)

    package static let red = Color.theme(1)
    package static let green = Color.theme(2)
    package static let cyan = Color.theme(6)
    /// A yellow that can be read on white too.
    package static let amber = Color.rgb(0xC27C0E)
  }

  package struct Traits: OptionSet, Hashable, Sendable {
    package let rawValue: UInt8
    package init(rawValue: UInt8) { self.rawValue = rawValue }

    package static let bold = Traits(rawValue: 1)
    package static let dim = Traits(rawValue: 2)
    static let underline = Traits(rawValue: 4)
    package static let reverse = Traits(rawValue: 8)
    package static let struck = Traits(rawValue: 16)
    static let italic = Traits(rawValue: 32)
  }

  var traits: Traits
  package var color: Color?
  package var background: Color?

  package init(_ traits: Traits = [], color: Color? = nil, background: Color? = nil) {
    self.traits = traits
    self.color = color
    self.background = background
  }

  package static let plain = Style()
  package static let bold = Style(.bold)
  package static let dim = Style(.dim)

  package func adding(_ more: Traits) -> Style { Style(traits.union(more), color: color, background: background) }

  /// The escape sequence that starts the style; empty if it looks like plain text.
  func escape(in palette: Palette) -> String {
    guard palette != .none else { return "" }
    let known: [(Traits, String)] = [
      (.bold, "1"), (.dim, "2"), (.italic, "3"), (.underline, "4"), (.reverse, "7"), (.struck, "9"),
    ]
    var codes = known.filter { traits.contains($0.0) }.map(\.1)
    if palette.hasColor {
      codes += [color?.code(base: 30, in: palette), background?.code(base: 40, in: palette)].compactMap { $0 }
    }
    return codes.isEmpty ? "" : "\u{1B}[\(codes.joined(separator: ";"))m"
  }
}

extension Style.Color {
  fileprivate func code(base: Int, in palette: Palette) -> String {
    switch self {
    case .theme(let index): return String(base + Int(index))
    case .rgb(let value):
      let channels = [16, 8, 0].map { Int(value >> $0 & 255) }
      guard palette == .indexed else { return "\(base + 8);2;\(channels[0]);\(channels[1]);\(channels[2])" }
      // The 256-colour cube has the levels 0, 95, 135, 175, 215 and 255.
      return "\(base + 8);5;\(16 + channels.reduce(0) { $0 * 6 + ($1 < 48 ? 0 : $1 < 115 ? 1 : ($1 - 35) / 40) })"
    }
  }
}

/// What a terminal, or its user, allows.
package enum Palette: Sendable {
  /// No escape sequences at all.
  case none
  /// Bold, dim and reverse, but no colour.
  case monochrome
  case indexed
  case trueColor

  var hasColor: Bool { self == .indexed || self == .trueColor }

  /// Follows the conventions `NO_COLOR`, `CLICOLOR_FORCE`, `FORCE_COLOR`, `TERM` and `COLORTERM`.
  package init(isTerminal: Bool, variables: [String: String]) {
    let isForced = ["CLICOLOR_FORCE", "FORCE_COLOR"].contains {
      variables[$0].map { !$0.isEmpty && $0 != "0" } ?? false
    }
    if variables["NO_COLOR"]?.isEmpty == false || !(isForced || (isTerminal && variables["TERM"] != "dumb")) {
      self = .none
    } else {
      self = ["truecolor", "24bit"].contains(variables["COLORTERM"]) ? .trueColor : .indexed
    }
  }
}
