/// The files that say what a store is.
package enum StoreFormat {
  /// The format of a new store, and the latest that this release reads.
  package static let version = 2

  package static func config(of format: Int = version) -> String { "{\"formatVersion\": \(format)}\n" }

  /// The name of a format's merge driver. A release that knows only format 1 must not be asked to merge a later one.
  package static func driver(of format: Int) -> String { format == 1 ? "transit" : "transit-\(format)" }

  package static func attributes(of format: Int = version) -> String {
    """
    * text eol=lf -filter -ident !working-tree-encoding
    *.json merge=\(driver(of: format))

    """
  }

  /// The format that a `config.json` names. One that this release cannot honour is refused.
  @discardableResult
  package static func verify(config bytes: [UInt8], at place: String) throws(TransitError) -> Int {
    let expected = "It should hold \(config().trimmed), or 1 in a store that was never upgraded."
    let json: JSON
    do {
      json = try JSON(parsing: TextEncoding.utf8(bytes))
    } catch {
      throw TransitError(.damagedFile, "\(place):\(error.line): \(error.cause). \(expected)")
    }
    guard let found = json["formatVersion"].integer, found >= 1 else {
      throw TransitError(.damagedFile, "\(place):1: \"formatVersion\" is missing. \(expected)")
    }
    guard found <= version else {
      throw TransitError(
        .unsupportedFormat,
        "\(place) says that the store has format \(found), and this Transit reads up to format \(version). Upgrade Transit."
      )
    }
    return found
  }

  /// The error for a change that format 1 has no place for.
  package static func tooOld(for feature: String) -> TransitError {
    TransitError(
      .needsUpgrade,
      advising: "This store has format 1, which has no place for \(feature). "
        + "Once everyone who shares it has this release of Transit, \(step: .upgrade)")
  }
}
