/// The files that say what a store is.
package enum StoreFormat {
  /// The format of a new store, and the latest that this release reads.
  package static let version = 3

  package static func config(of format: Int = version) -> String { "{\"formatVersion\": \(format)}\n" }

  /// The name of a format's merge driver. A release must not be asked to merge a format that it does not know.
  package static func driver(of format: Int) -> String { format == 1 ? "transit" : "transit-\(format)" }

  package static func attributes(of format: Int = version) -> String {
    """
    * text eol=lf -filter -ident !working-tree-encoding
    *.json merge=\(driver(of: format))

    """
  }

  package static let attachmentAttributes = "* binary !eol\n"

  /// The format that a `config.json` names. One that this release cannot honour is refused.
  @discardableResult
  package static func verify(config bytes: [UInt8], at place: String) throws(TransitError) -> Int {
    let expected = "It should hold \(config().trimmed), or a lower number in a store that has not been upgraded."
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

  /// A store's `config.json` or `.gitattributes` as an upgrade leaves it, with whatever someone has added.
  ///
  /// Nil for any other file, and for a `config.json` that is damaged or names a later format.
  package static func upgraded(_ bytes: [UInt8], at path: String) -> [UInt8]? {
    if path == StorePath.attributes { return upgraded(attributes: String(bytes: bytes)).bytes }
    guard path == StorePath.config, (try? verify(config: bytes, at: path)) != nil,
      var object = (try? JSON(parsing: TextEncoding.utf8(bytes)))?.object
    else { return nil }
    object["formatVersion"] = JSON(version)
    return JSON.object(object).line(.inline)
  }

  /// The merge of one of those two files, where at most one side did more than upgrade it, or of the workflow; else nil.
  package static func merged(base: [UInt8]?, ours: [UInt8], theirs: [UInt8], at path: String) -> [UInt8]? {
    if path == StorePath.workflow { return WorkflowMerge.merged(base: base, ours: ours, theirs: theirs) }
    guard let ours = upgraded(ours, at: path), let theirs = upgraded(theirs, at: path) else { return nil }
    let base = base.flatMap { upgraded($0, at: path) }
    return ours == theirs || theirs == base ? ours : ours == base ? theirs : nil
  }

  /// The same for a file in which git has left conflict markers; nil if it has none.
  package static func merged(conflicted bytes: [UInt8], at path: String) -> [UInt8]? {
    guard let file = ConflictedFile(bytes), file.sides.count == 2 else { return nil }
    return merged(base: file.bases.first, ours: file.sides[0], theirs: file.sides[1], at: path)
  }

  private static func upgraded(attributes text: String) -> String {
    let current = "merge=" + driver(of: version)
    let earlier = (1..<version).map { "merge=" + driver(of: $0) }
    let lines = text.lines.map { line in
      (line.removingSuffix("\r") ?? line).pieces(separatedBy: " ").map { earlier.contains($0) ? current : $0 }
        .joined(separator: " ")
    }
    let new = lines.joined(separator: "\n")
    return new.contains(current) ? new : (new.removingSuffix("\n") ?? new) + "\n*.json \(current)\n"
  }
}
