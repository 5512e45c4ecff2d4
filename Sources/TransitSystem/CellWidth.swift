import CTransitSystem

extension Unicode.Scalar {
  /// It never changes, and the user's own locale need not be a Unicode one.
  nonisolated(unsafe) private static let locale = transit_utf8_locale()

  /// How many terminal cells it takes, by the C library. One that it does not know takes one.
  package var cells: Int {
    let width = transit_width(value, Self.locale)
    return width < 0 ? 1 : Int(width)
  }
}
