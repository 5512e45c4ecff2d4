/// Reading and adding the `Key: value` lines that end a commit's message.
extension Repository {
  /// The values of a trailer in each commit that has it, among the commits that only one of two tips has.
  package func trailers(_ key: String, between first: ObjectID, and second: ObjectID) throws -> [ObjectID: Set<String>]
  {
    let arguments = ["rev-list", "--fixed-strings", "--grep=\(key): ", "\(first)...\(second)", "--"]
    let commits = try git.lines(arguments).compactMap { ObjectID($0) }.map(objects.commit)
    return Dictionary(uniqueKeysWithValues: commits.map { ($0.id, $0.trailers(key)) })
  }

  /// A commit with more trailers, to be given to `writeCopy`. Those that it has are not added again.
  package func commit(_ id: ObjectID, addingTrailer key: String, values: Set<String>) throws -> Commit {
    let original = try objects.commit(id)
    let lines = values.subtracting(original.trailers(key)).sorted().map { "\(key): \($0)\n" }
    guard !lines.isEmpty else { return original }
    let content = try objects.read(.commit, id)
    let separator = content.last == .lineFeed ? "\n" : "\n\n"
    return try Commit(id, content: content + (separator + lines.joined()).utf8)
  }
}

extension Commit {
  fileprivate func trailers(_ key: String) -> Set<String> {
    let start = key + ": "
    let lines = message.split(whereSeparator: \.isNewline).filter { $0.hasPrefix(start) }
    return Set(lines.map { String($0.dropFirst(start.count)) })
  }
}
