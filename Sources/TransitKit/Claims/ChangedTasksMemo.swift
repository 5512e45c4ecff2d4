import TransitCore
import TransitGit
import TransitSystem

/// Which tasks the default branch has changed, kept for as long as the files of the refs stay as they are.
struct ChangedTasksMemo {
  private let layout: RepositoryLayout
  private let head: ObjectID

  init(of layout: RepositoryLayout, at head: ObjectID) {
    self.layout = layout
    self.head = head
  }

  private var file: String { layout.privateFolder + "/main-line" }

  /// The starts of the tasks' ids; nil if they have to be worked out again.
  func read() -> Set<String>? {
    guard let bytes = try? Files.read(file), case let lines = String(bytes: bytes).lines, lines.count == 5,
      case let paths = lines[2].pieces(separatedBy: " "), lines[1] == fingerprint(of: paths)
    else { return nil }
    let marks = Set(lines[3].pieces(separatedBy: " "))
    if OwnCommits(layout).lead(from: lines[0], to: head) { return marks }
    // Commits that merge nothing leave the branch's fork where it was, or nearer to the default branch.
    guard let earlier = ObjectID(lines[0]), RecentCommits(in: layout)?.line(from: earlier, to: head) != nil else {
      return nil
    }
    save(marks, watching: paths, as: lines[1])
    return marks
  }

  func write(_ marks: Set<String>, watching refs: [String]) -> Set<String> {
    let paths = refs + ["packed-refs", "config", "reftable/tables.list"]
    save(marks, watching: paths, as: fingerprint(of: paths))
    return marks
  }

  private func save(_ marks: Set<String>, watching paths: [String], as fingerprint: String) {
    let lines = [
      head.description, fingerprint, paths.joined(separator: " "),
      marks.map(\.printable).joined(separator: " "), "",
    ]
    // Removing it first spares the flush that ext4 makes when a file is replaced.
    try? Files.remove(file)
    try? Files.replace(
      file, with: lines.joined(separator: "\n").bytes, via: "\(file).\(UInt64.random(in: .min ... .max))")
  }

  private func fingerprint(of paths: [String]) -> String {
    var fingerprint = Fingerprint()
    fingerprint.add(layout.branchHint ?? "")
    for path in paths { fingerprint.add(Files.status(layout.commonDirectory + "/" + path)?.stamp ?? 0) }
    return String(fingerprint.value, radix: 16)
  }
}
