import TransitCore
import TransitGit
import TransitStorage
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
      OwnCommits(layout).lead(from: lines[0], to: head), lines[1] == fingerprint(of: lines[2].pieces(separatedBy: " "))
    else { return nil }
    return Set(lines[3].pieces(separatedBy: " "))
  }

  func write(_ marks: Set<String>, watching refs: [String]) -> Set<String> {
    let paths = refs + ["packed-refs", "config", "reftable/tables.list"]
    let lines = [
      head.description, fingerprint(of: paths), paths.joined(separator: " "),
      marks.map(\.printable).joined(separator: " "), "",
    ]
    try? Files.replace(
      file, with: lines.joined(separator: "\n").bytes, via: "\(file).\(UInt64.random(in: .min ... .max))")
    return marks
  }

  private func fingerprint(of paths: [String]) -> String {
    var fingerprint = Fingerprint()
    fingerprint.add(layout.branchHint ?? "")
    for path in paths { fingerprint.add(Files.status(layout.commonDirectory + "/" + path)?.stamp ?? 0) }
    return String(fingerprint.value, radix: 16)
  }
}
