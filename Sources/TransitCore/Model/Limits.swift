/// The size limits, and the checks that every written value passes.
package enum Limits {
  package static let nameLength = 500
  package static let textBytes = 1 << 20
  package static let fileBytes = 8 << 20
  /// The most that a merge reads, so that it can mend a file which an earlier merge made too large.
  package static let mergedFileBytes = 64 << 20
  package static let attachmentBytes = 10 << 20
  /// The body of an HTTP request, which can hold an attachment in Base64.
  package static let requestBytes = 16 << 20
  package static let importBytes = 512 << 20
  /// The results of one batch, as compact JSON.
  package static let batchResultBytes = 32 << 20
  /// An error or a warning, and any one value in it.
  package static let messageBytes = 2000
  package static let messagePieceBytes = 1000
  package static let jsonDepth = 64
  package static let numbers = 1...999_999_999

  /// A trimmed, non-empty, single line of at most `nameLength` characters.
  package static func line(_ text: String, as what: String) throws(TransitError) -> String {
    let line = text.trimmed
    guard !line.isEmpty else { throw .invalid("The \(what) is empty. Give it some text.") }
    // One character can hold any number of combining marks, so the bytes have a bound of their own.
    guard line.utf8.count <= nameLength || (line.utf8.count <= nameLength * 40 && line.count <= nameLength) else {
      throw .invalid("The \(what) \(line.quoted) is longer than the limit of \(nameLength) characters. Shorten it.")
    }
    guard !line.contains(where: \.isNewline) else {
      throw .invalid("The \(what) \(line.quoted) has a line break. It must be one line.")
    }
    return line
  }

  /// Text of at most `textBytes` bytes.
  package static func text(_ text: String, as what: String) throws(TransitError) -> String {
    guard text.utf8.count <= textBytes else {
      throw .invalid(
        "The \(what) is larger than the limit of 1 MiB. Shorten it, or keep it in a file and link to that.")
    }
    return text
  }
}
