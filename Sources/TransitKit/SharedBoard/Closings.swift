import TransitCore
import TransitGit
import TransitSystem

/// The times that a store was unshared: the lines of `.transit/unshared`, each the commit that closed a board.
///
/// The note on the board goes if its branch is deleted. This file stays with the code, and sharing again copies it to
/// the new board. So a board that lacks a line which the code has is one that was closed.
struct Closings {
  private var lines: Set<String>

  private init(_ bytes: [UInt8]?) {
    lines = Set(String(bytes: bytes ?? []).lines.map(\.trimmed).filter { !$0.isEmpty })
  }

  /// Those that the working files name.
  init(at location: StoreLocation) throws {
    self.init(try Files.read(location.absolute(StorePath.unshared), limit: Limits.fileBytes))
  }

  init(in commit: ObjectID?, of objects: any ObjectStore) throws {
    let blob = try objects.item(at: StorePath.unshared, in: objects.root(of: commit))?.blob
    self.init(try blob.map { try objects.read(.blob, $0) })
  }

  var file: [UInt8] { lines.sortedSet.map { $0 + "\n" }.joined().bytes }

  func adding(_ commit: ObjectID, and others: Closings) -> Closings {
    var all = self
    all.lines.formUnion(others.lines.union([commit.description]))
    return all
  }

  /// Whether the code that has these has closed the board that has the others.
  func close(_ board: @autoclosure () throws -> Closings) rethrows -> Bool {
    try !lines.isEmpty && !lines.isSubset(of: board().lines)
  }
}

extension SharedBoardFolder {
  /// Whether the board was unshared, by its own note or by the word of the store beside the code.
  func isClosed(for code: StoreLocation) throws -> Bool {
    try location.role() == .unshared || Closings(at: code).close(Closings(at: location))
  }
}
