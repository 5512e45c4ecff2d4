import TransitCore

/// What the cache holds of a file that cannot be read.
struct PackedDamage {
  let line: Int
  let cause: String
  /// The lookup keys that the file seems to have.
  let keys: [Int64]

  static func pack(_ problem: FileProblem, keys: [Int64]) -> [UInt8] {
    var writer = ByteWriter()
    writer.put(problem.line)
    writer.put(problem.cause)
    writer.put(list: keys) { $0.put($1) }
    return writer.bytes
  }

  init(_ bytes: UnsafeRawBufferPointer) {
    var reader = ByteReader(bytes)
    line = reader.number()
    cause = reader.text()
    keys = reader.list { $0.number() }
  }
}
