import TransitCore
import TransitGit

/// The claims as the authority had them at one moment, with any changes since.
///
/// They are spread over 256 refs by the first two digits of their tasks' ids, so claims on different tasks seldom meet.
/// A ref only ever moves forward. One that was deleted with its claim could be made again by a claimer that had stalled.
package struct ClaimBook {
  /// What stays of an active task's claim once that has been cleared away. The next claim inherits it.
  struct Trace: Equatable {
    let losers: [String]
    let lastHolder: String
  }

  static let prefix = "refs/transit/claims/"
  /// Where a clone keeps its copies of a remote's.
  static let fetchedPrefix = "refs/transit/fetched-claims/"
  /// Format 2 keeps claims in this folder of the counter branch. Each stays there until it changes.
  private static let counterFolder = "work"

  package private(set) var records: [RecordID: ClaimRecord] = [:]
  /// The claims of this clone that the authority has not granted.
  package var unconfirmed: Set<RecordID> = []
  /// By the name of the ref at the authority.
  private(set) var tips: [String: ObjectID] = [:]
  private(set) var traces: [RecordID: Trace] = [:]
  private var stored: [RecordID: ClaimRecord] = [:]
  private var inCounter: Set<RecordID> = []

  package init() {}

  /// - Parameters:
  ///   - prefix: Where the clone has the refs.
  ///   - counter: The tip of the counter branch.
  ///   - repository: The clone.
  init(under prefix: String, counter: ObjectID?, in repository: Repository) throws {
    let objects = try repository.objects
    for ref in try repository.refs(under: [prefix]) {
      let shard = String(ref.name.dropFirst(prefix.count))
      tips[Self.prefix + shard] = ref.id
      // They are in the message, which even a partial clone fetches with the commit.
      for line in try objects.commit(ref.id).message.utf8.split(separator: .lineFeed) where line.first == .openBrace {
        guard let json = try? JSON(parsing: Array(line)), let id = json["task"].string.flatMap({ RecordID($0) }),
          id.shard == shard
        else { continue }
        records[id] = ClaimRecord(of: id, json: json)
        traces[id] = json["lastHolder"].string.map {
          Trace(losers: json["losers"].array?.compactMap(\.string) ?? [], lastHolder: $0)
        }
      }
    }
    tips[CounterMemory.localRef] = counter
    let folder = try objects.tree(objects.root(of: counter)).folder(Self.counterFolder)
    for (name, item) in try objects.tree(folder).items where item.isFile {
      guard let id = String(bytes: name).removingSuffix(".json").flatMap({ RecordID($0) }),
        let json = try? JSON(parsing: objects.read(.blob, item.id)), let record = ClaimRecord(of: id, json: json)
      else { continue }
      inCounter.insert(id)
      if records[id].map({ $0.isReleased && $0.since < record.since }) ?? true { records[id] = record }
    }
    stored = records
  }

  package subscript(task: RecordID) -> ClaimRecord? {
    get { records[task] }
    set { records[task] = newValue }
  }

  mutating func clear(_ record: ClaimRecord, remembering: Bool) {
    records[record.task] = nil
    traces[record.task] = remembering ? Trace(losers: record.losers, lastHolder: record.holder) : nil
  }

  /// The tasks whose claims differ from the authority's.
  var changedTasks: Set<RecordID> { Set(records.keys).union(stored.keys).filter { records[$0] != stored[$0] } }

  /// Commits the claims of some tasks, and returns where the authority's refs must move.
  ///
  /// With `racingAll` the first ref moves too, so that of two such changes only one can be made on the same book.
  func commit(_ tasks: Set<RecordID>, racingAll: Bool = false, with memory: CounterMemory) throws -> [Ref] {
    guard !tasks.isEmpty else { return [] }
    let repository = try memory.store.git
    let prefix = try memory.store.settings[.commitPrefix]
    let tree = try repository.objects.write(.tree, [UInt8]())
    let claims = records.filter { tasks.contains($0.key) || !inCounter.contains($0.key) }.mapValues(\.json)
    let traces = traces.map {
      ($0, ["task": JSON($0), "losers": JSON($1.losers), "lastHolder": JSON($1.lastHolder)] as JSON)
    }
    let kept = Dictionary(grouping: claims.merging(traces) { claim, _ in claim }, by: \.key.shard)
    let shards = Dictionary(grouping: tasks, by: \.shard).merging(racingAll ? ["00": []] : [:]) { changed, _ in changed
    }
    var refs = try shards.sorted { $0.key < $1.key }.map { shard, changed in
      let subject = CommitMessage("note \(changed.count.counted("claim"))" + CommitMessage.skipCI).text(prefix: prefix)
      let lines = (kept[shard] ?? []).sorted { $0.key < $1.key }.map(\.value.compactText)
      // Two claimers that made the same commit would both be told that it is there.
      let nonce = "Nonce: " + String(UInt64.random(in: .min ... .max), radix: 36)
      let commit = try repository.writeCommit(
        tree: tree, parents: tips[Self.prefix + shard].map { [$0] } ?? [],
        message: ([subject, ""] + lines + [nonce]).joined(separator: "\n"))
      return Ref(name: Self.prefix + shard, id: commit)
    }
    if case let moved = inCounter.intersection(tasks), !moved.isEmpty {
      var counter = try Counter(at: tips[CounterMemory.localRef], in: repository.objects)
      for task in moved { counter.otherEdits["\(Self.counterFolder)/\(task).json"] = .some(nil) }
      refs.append(Ref(name: CounterMemory.localRef, id: try memory.write(counter)))
    }
    return refs
  }
}
