import TransitSystem

/// What can be told of a few refs without starting git: where they would be kept.
package struct RefTraces {
  /// The refs that have files of their own, and the files that hold many.
  package let files: [(path: String, status: FileStatus)]
  private let names: [String]
  private let packed: String

  /// - Parameters:
  ///   - ref: A full name.
  ///   - branch: A branch of any remote.
  ///   - layout: The clone.
  package init(of ref: String, orRemoteBranch branch: String, in layout: RepositoryLayout) {
    let common = layout.commonDirectory
    let remotes = (try? Folder.entries(at: common + "/refs/remotes").map(\.name)) ?? []
    packed = common + "/packed-refs"
    names = [" " + ref, "/" + branch]
    let paths =
      remotes.map { "\(common)/refs/remotes/\($0)/\(branch)" } + [
        "\(common)/\(ref)", common + "/reftable/tables.list", packed,
      ]
    files = paths.compactMap { path in Files.status(path).map { (path, $0) } }
  }

  /// False only if none of the refs exists.
  package func mayExist() throws -> Bool {
    guard files.allSatisfy({ $0.path == packed }) else { return true }
    let lines = try Files.read(packed, followingLinks: true)?.split(separator: .lineFeed) ?? []
    return lines.contains { line in names.contains { line.suffix($0.utf8.count).elementsEqual($0.utf8) } }
  }
}
