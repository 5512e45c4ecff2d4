/// What a file says of the write that gave a field its value: which write it was, when, and what it had seen.
struct Stamp: Sendable, Hashable {
  struct Write: Sendable, Hashable {
    let id: Tag
    var lines = AddedLines()
  }

  /// How many earlier writes a stamp names. A merge takes one that it has forgotten for a rival.
  static let mostSeen = 16
  /// How many lines' marks a stamp has room for.
  static let mostMarks = 12

  private(set) var write: Write
  /// In milliseconds since 1970.
  let time: Int64
  /// Of the value. A hand edit leaves it wrong.
  let digest: Tag
  /// The writes that it replaced, roughly newest first. The last is the first that the field had.
  private(set) var seen: [Write] = []

  var id: Tag { write.id }
  /// Its own id and those that it has seen.
  var known: Set<Tag> { Set([id] + seen.map(\.id)) }

  /// Whether it only stands for a value that was stored without a stamp.
  var isImplied: Bool { id == digest }

  /// The stamp of a value that has none: one that a record was created with, or that an earlier format wrote.
  init(impliedBy digest: Tag, time: Int64) {
    self.init(id: digest, time: time, digest: digest)
  }

  init(id: Tag, time: Int64, digest: Tag) {
    write = Write(id: id)
    self.time = time
    self.digest = digest
  }

  /// The stamp of a new write.
  ///
  /// - Parameters:
  ///   - digest: Of its value.
  ///   - lines: What it adds to a text.
  ///   - replaced: The writes that it takes the place of, the latest first.
  ///   - others: The ids of the superseded values without stamps that it settles.
  ///   - time: In milliseconds.
  ///   - moment: Gives it its id.
  init(
    of digest: Tag, adding lines: AddedLines, replacing replaced: [Stamp], and others: [Tag] = [], time: Int64,
    moment: WriteMoment
  ) {
    let direct = replaced.map(\.write) + others.map { Write(id: $0) }
    self.init(id: moment.id(of: ([digest] + direct.map(\.id)).map(\.description)), time: time, digest: digest)
    write.lines = lines

    let first = replaced.first.map { $0.seen.last ?? $0.write }
    let depth = replaced.map(\.seen.count).max() ?? 0
    let earlier = (0..<depth).flatMap { position in replaced.compactMap { $0.seen.dropFirst(position).first } }
    var named = Set(first.map { [$0.id] } ?? [])
    let recent = (direct + earlier).filter { named.insert($0.id).inserted }
    seen = recent.prefix(max(Self.mostSeen - 1, direct.count)) + (first.map { [$0] } ?? [])

    var room = Self.mostMarks
    func fit(_ write: inout Write) {
      if write.lines.marks.count <= room { room -= write.lines.marks.count } else { write.lines.forgetMarks() }
    }
    fit(&write)
    for index in seen.indices { fit(&seen[index]) }
  }
}

extension Stamp: CustomStringConvertible {
  /// No clock gets there, and a time that is one later still fits.
  private static let times: ClosedRange<Int64> = -1...(1 << 60)

  /// Nil for a text that is no stamp. The value then counts as one without.
  init?(spelled text: String) {
    let words = text.split(separator: " ")
    guard words.count >= 3, let write = Write(spelled: words[0]), let time = Int64(words[1], radix: 36),
      Self.times.contains(time), let digest = Tag(spelled: words[2])
    else { return nil }
    self.init(id: write.id, time: time, digest: digest)
    self.write = write
    seen = words.dropFirst(3).compactMap(Write.init)
  }

  var description: String {
    ([write.spelling, String(time, radix: 36), digest.description] + seen.map(\.spelling)).joined(separator: " ")
  }
}

extension Stamp.Write {
  fileprivate init?(spelled word: Substring) {
    let name = word.prefix { $0 != "+" && $0 != "*" }
    guard let id = Tag(spelled: name), let lines = AddedLines(spelled: word[name.endIndex...]) else { return nil }
    self.init(id: id, lines: lines)
  }

  fileprivate var spelling: String { id.description + lines.spelling }
}
