import TransitKit
import TransitSystem

/// Parsers that take one kind of input, with good samples of it and what must hold for any bytes at all.
struct FuzzedParser: Sendable, CustomStringConvertible {
  let name: String
  let samples: @Sendable () throws -> [[UInt8]]
  /// Throws if a promise is broken. Refusing the input breaks none.
  let check: @Sendable ([UInt8]) throws -> Void

  var description: String { name }

  static let all = [
    records, merges, workflows, exchanges, words, queries, exports, documents, hostFiles, terminalInput, messages,
  ]

  /// The bytes of a file, by its path from the root of the package.
  static func file(_ path: String) throws -> [UInt8] {
    let root = #filePath.parentPath.parentPath.parentPath.parentPath
    guard let bytes = try Files.read(root + "/" + path) else { throw BrokenPromise("\(path) exists") }
    return bytes
  }

  static func fixture(_ name: String) throws -> [UInt8] { try file("Tests/Fixtures/" + name) }

  static func promise(_ what: String, _ holds: Bool) throws {
    if !holds { throw BrokenPromise(what) }
  }
}

struct BrokenPromise: Error, CustomStringConvertible {
  let description: String

  init(_ promise: String) { description = "It is not true that " + promise }
}
