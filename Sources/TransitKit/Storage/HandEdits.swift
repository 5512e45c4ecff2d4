import TransitCore
import TransitGit

extension StoreRepository {
  /// The time of a write: now, unless `GIT_AUTHOR_DATE` sets the clock, as it does for the write's commit.
  func timeOfWrite() throws -> Timestamp {
    guard surroundings.variables["GIT_AUTHOR_DATE"]?.nonEmpty != nil, location.layout != nil else {
      return surroundings.now()
    }
    return Timestamp(seconds: try git.identity().author.seconds)
  }

  func momentOfWrite() throws -> WriteMoment {
    WriteMoment(time: try timeOfWrite(), nonce: surroundings.random())
  }
}

/// Gives stamps to the edits that working files have had since HEAD without getting one.
struct HandEdits {
  private let reader: StoreObjects
  private let committed: ObjectID?

  init(in store: StoreRepository) throws {
    reader = StoreObjects(try store.objects)
    committed = try reader.store(of: store.objects.resolve("HEAD"))
  }

  /// - Parameters:
  ///   - record: What a working file holds.
  ///   - file: That file.
  ///   - moment: When the edits count as made.
  func stamped(_ record: AnyRecord, in file: StoreFile, at moment: WriteMoment) throws -> AnyRecord {
    guard let blob = try reader.file(at: file.path, in: committed)?.blob,
      case let bytes = try reader.objects.read(.blob, blob), bytes != file.bytes
    else { return record }
    // A file that was damaged in HEAD has nothing to be compared with.
    return record.stampingHandEdits(since: try? StoreFile(path: file.path, bytes: bytes).record(), at: moment)
  }
}
