extension String {
  /// The text in at most `limit` bytes. The middle is left out, since a message ends in its way out.
  ///
  /// It counts bytes, because one character can hold any number of combining marks.
  package func abridged(toBytes limit: Int = Limits.messageBytes) -> String {
    guard utf8.count > limit else { return self }
    let gap = " […] "
    let kept = (limit - gap.utf8.count) / 2
    var headEnd = utf8.index(startIndex, offsetBy: kept)
    while UTF8.isContinuation(utf8[headEnd]) { headEnd = utf8.index(before: headEnd) }
    let tail = utf8.suffix(kept).drop(while: UTF8.isContinuation)
    return String(bytes: utf8[..<headEnd]) + gap + String(bytes: tail)
  }
}
