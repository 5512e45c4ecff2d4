/// The files that say what a store is.
package enum StoreFormat {
  package static let version = 1
  package static let config = "{\"formatVersion\": \(version)}\n"
  package static let attributes = """
    * text eol=lf -filter -ident !working-tree-encoding
    *.json merge=transit

    """

  /// Refuses a `config.json` that this release cannot honour.
  package static func verify(config bytes: [UInt8], at place: String) throws(TransitError) {
    let json: JSON
    do {
      json = try JSON(parsing: TextEncoding.utf8(bytes))
    } catch {
      throw TransitError(.damagedFile, "\(place):\(error.line): \(error.cause). It should hold \(config.trimmed).")
    }
    guard let found = json["formatVersion"].integer, found >= 1 else {
      throw TransitError(.damagedFile, "\(place):1: \"formatVersion\" is missing. It should hold \(config.trimmed).")
    }
    guard found <= version else {
      throw TransitError(
        .unsupportedFormat,
        "\(place) says that the store has format \(found), and this Transit reads up to format \(version). Upgrade Transit."
      )
    }
  }
}
