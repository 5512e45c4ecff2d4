/// The refs that a remote named at the start of a push. They are as fresh as a fetch at that moment would have been.
struct RefListing {
  private var refs: [String: ObjectID] = [:]
  /// The commits that the push has put there.
  private var pushed: Set<ObjectID> = []

  /// Reads the packets that git has traced. Nil unless they hold a whole list.
  init?(trace: [UInt8]) {
    for line in String(decoding: trace, as: UTF8.self).split(separator: "\n") {
      let words = line.drop { $0 != "<" }.split(separator: " ").dropFirst().prefix(2).map(String.init)
      if words == ["0000"], !refs.isEmpty { return }
      guard words.count == 2, words[1].hasPrefix("refs/"), let id = ObjectID(words[0]) else { continue }
      // The first is followed by what the remote can do.
      refs[String(words[1].prefix { $0 != "\\" })] = id
    }
    return nil
  }

  mutating func note(pushOf moved: [Ref]) {
    for ref in moved { refs[ref.name] = ref.id }
    pushed = Set(moved.map(\.id))
  }

  /// What a fetch would set, if the clone has all of those commits whole. Otherwise it takes a real one.
  func outcome(ofFetching refspecs: [String], through transport: Transport) throws -> [Ref]? {
    var moves: [Ref] = []
    for refspec in refspecs.map(Refspec.init) {
      let found = refs.compactMap { name, id in refspec.destination(of: name).map { (name, Ref(name: $0, id: id)) } }
      guard !found.isEmpty || refspec.source.contains("*") else { return nil }
      for (name, ref) in found {
        let current = try transport.repository.objects.resolve(ref.name)
        if current == ref.id { continue }
        let tracked =
          try name.hasPrefix("refs/heads/")
          ? transport.branch(String(name.trimmingPrefix("refs/heads/"))).trackedTip() : nil
        guard pushed.contains(ref.id) || tracked == ref.id else { return nil }
        // Another process may have fetched since the listing was made.
        if let current, try transport.repository.isAncestor(ref.id, of: current) { return nil }
        moves.append(Ref(name: ref.name, id: ref.id, expecting: current))
      }
    }
    return moves
  }
}
