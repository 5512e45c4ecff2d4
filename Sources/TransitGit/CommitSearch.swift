/// A commit whose message holds a pattern.
package struct FoundCommit: Sendable {
  package let id: ObjectID
  package let author: String
  package let authorSeconds: Int64
  package let committerSeconds: Int64
  package let parents: [ObjectID]
  package let message: String
  /// The files and folders at the root that it changed. A merge has none.
  package let changedNames: [String]
}

extension Repository {
  /// The commits that some tips have and others lack, newest first, whose messages match without regard to case.
  ///
  /// - Parameters:
  ///   - pattern: A POSIX extended regular expression.
  ///   - tips: Where to start.
  ///   - others: Where to stop.
  package func commits(matching pattern: String, in tips: [ObjectID], notIn others: [ObjectID] = []) throws
    -> [FoundCommit]
  {
    let range = (tips.map(\.description) + others.map { "^\($0)" }).flatMap { Array($0.utf8) + [.lineFeed] }
    let search = ["rev-list", "--date-order", "--regexp-ignore-case", "--extended-regexp", "--grep=" + pattern]
    let candidates = try git.output(search + ["--stdin", "--"], input: range)
    guard !candidates.isEmpty else { return [] }

    let format = "--format=%x00%H%n%aN%n%at%n%ct%n%P%n%B%x00"
    let arguments = ["diff-tree", "--stdin", "--always", "--root", "--name-only", "--encoding=UTF-8", format]
    let parts = try git.output(arguments, input: candidates).split(separator: 0, omittingEmptySubsequences: false)
    let found = stride(from: 1, to: parts.count - 1, by: 2).compactMap { FoundCommit(parts[$0], names: parts[$0 + 1]) }
    return try confine(found, to: tips, notIn: others, by: \.id)
  }
}

extension FoundCommit {
  fileprivate init?(_ header: ArraySlice<UInt8>, names: ArraySlice<UInt8>) {
    let lines = header.split(separator: .lineFeed, maxSplits: 5, omittingEmptySubsequences: false)
      .map { String(decoding: $0, as: UTF8.self) }
    guard lines.count == 6, let id = ObjectID(lines[0]) else { return nil }
    self.id = id
    author = lines[1]
    authorSeconds = Int64(lines[2]) ?? 0
    committerSeconds = Int64(lines[3]) ?? 0
    parents = lines[4].split(separator: " ").compactMap { ObjectID($0) }
    message = lines[5]
    changedNames = names.split(separator: .lineFeed).map { String(decoding: $0, as: UTF8.self) }
  }
}
