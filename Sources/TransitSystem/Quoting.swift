extension String {
  /// The text in single quotes, as a POSIX shell reads them. Git reads its `-c` settings from its environment likewise.
  package var singleQuoted: String {
    let pieces = utf8.split(separator: UInt8(ascii: "'"), omittingEmptySubsequences: false)
    return "'" + pieces.map { String(decoding: $0, as: UTF8.self) }.joined(separator: "'\\''") + "'"
  }
}
