/// A field that holds one value, as the writes to it that no other write has seen.
///
/// The latest of them gives the value, and the others are its rivals.
struct StampedValue: Equatable {
  /// One write, with what it wrote.
  struct Version: Hashable {
    let value: JSON?
    /// How `superseded` shows it; nil for no value.
    let text: String?
    let stamp: Stamp

    static func == (a: Version, b: Version) -> Bool { a.stamp == b.stamp }
    func hash(into hasher: inout Hasher) { hasher.combine(stamp.id) }
  }

  /// The time of a value that never was the field's here, such as one that an import turned down. It cannot win.
  static let timeOfRefused: Int64 = -1

  var current: Version
  /// Latest first. One may have the current value.
  var rivals: [Version] = []
  /// The superseded values that have no stamp.
  var unstamped: Set<String?> = []

  var versions: [Version] { [current] + rivals }

  /// The values that lost.
  var losers: Set<String?> { unstamped.union(rivals.map(\.text).filter { $0 != current.text }) }

  /// Replaces some of the versions with a new write, which becomes the current one.
  ///
  /// - Parameters:
  ///   - value: What it writes.
  ///   - text: The same as `superseded` would show it.
  ///   - lines: What it adds to a text.
  ///   - moment: When.
  ///   - isKept: Whether a value is to stay, as superseded.
  mutating func write(
    _ value: JSON?, text: String?, adding lines: AddedLines, at moment: WriteMoment, keeping isKept: (String?) -> Bool
  ) {
    let replaced = versions.filter { !isKept($0.text) }
    let settled = unstamped.filter { !isKept($0) }
    rivals = versions.filter { isKept($0.text) }
    unstamped.subtract(settled)
    // The date of a status without a stamp is by another clock than the stamps', and only matters in a contest.
    let latest = (replaced.filter { !$0.stamp.isImplied } + rivals).map(\.stamp.time).max() ?? 0
    let stamp = Stamp(
      of: Tag(of: value), adding: lines, replacing: replaced.map(\.stamp), and: settled.map(Self.id).sorted(),
      time: moment.time(after: latest), moment: moment)
    current = Version(value: value, text: text, stamp: stamp)
  }

  /// Adds a value that has lost without having been written here.
  mutating func refuse(_ value: JSON?, text: String?, at moment: WriteMoment) {
    let digest = Tag(of: value)
    let id = moment.id(of: ["refused", digest.description, current.stamp.id.description])
    rivals.append(Version(value: value, text: text, stamp: Stamp(id: id, time: Self.timeOfRefused, digest: digest)))
    rivals.sort { $0.isLater(than: $1) }
  }

  /// How a stamp says that it has seen a superseded value which has no stamp.
  static func id(ofUnstamped text: String?) -> Tag { Tag(of: ["superseded", JSON(text).compactText]) }
}
