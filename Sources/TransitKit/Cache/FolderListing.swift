import TransitSystem

/// What one folder of task files held when it was last read: each file's stamp and summary, packed.
///
/// Packing lets a list check 100,000 files and decode only those that it shows.
struct FolderListing: Sendable {
  enum Kind: UInt8 {
    case task
    /// A task outside its own folder, or a second file with its id. Only such a task can have a twin.
    case strayTask
    case damaged
    case folder
    case commentFolder
  }

  /// One file or subfolder. It points into the listing, so it must not outlive `visit`.
  struct Entry {
    let kind: Kind
    /// The file's stamp; 0 if it must be read again.
    let stamp: UInt64
    /// The name, ending in NUL.
    let rawName: UnsafeRawBufferPointer
    let payload: UnsafeRawBufferPointer

    var name: String { String(decoding: rawName.dropLast(), as: UTF8.self) }
    var isTask: Bool { kind == .task || kind == .strayTask }
    var isFile: Bool { isTask || kind == .damaged }
    var task: PackedTask { PackedTask(payload) }

    var damage: (line: Int, cause: String, keys: [Int64]) {
      var reader = ByteReader(payload)
      return (reader.number(), reader.text(), reader.list { $0.number() })
    }

    /// The keys under which a lookup finds the file.
    var keys: [Int64] { isTask ? LookupKey.all(id: task.id, number: task.number) : kind == .damaged ? damage.keys : [] }
  }

  let path: String
  /// A checksum, the folder's stamp, and the entries.
  let bytes: [UInt8]

  var stamp: UInt64 { word(at: 8) }

  func visit(_ body: (Entry) throws -> Void) rethrows {
    try bytes.withUnsafeBytes { buffer in
      var reader = ByteReader(buffer)
      _ = reader.take(16)
      while !reader.rest.isEmpty {
        let kind = Kind(rawValue: reader.number()) ?? .damaged
        try body(Entry(kind: kind, stamp: reader.number(), rawName: reader.block(), payload: reader.block()))
      }
    }
  }

  func names(where isWanted: (Entry) -> Bool) -> [String] {
    var names: [String] = []
    visit { if isWanted($0) { names.append($0.name) } }
    return names
  }

  var keys: Set<Int64> {
    var keys: Set<Int64> = []
    visit { keys.formUnion($0.keys) }
    return keys
  }

  private func word(at offset: Int) -> UInt64 {
    bytes.withUnsafeBytes {
      var reader = ByteReader($0)
      _ = reader.take(offset)
      return reader.number()
    }
  }
}

extension FolderListing {
  struct Builder {
    private var writer = ByteWriter()

    init(stamp: UInt64) { writer.put(stamp) }

    mutating func add(_ name: String, _ kind: Kind, stamp: UInt64 = 0, payload: [UInt8] = []) {
      writer.put(kind.rawValue)
      writer.put(stamp)
      writer.put(block: name.bytes + [0])
      writer.put(block: payload)
    }

    func finish(path: String) -> FolderListing { FolderListing(path: path, bytes: writer.sealed) }
  }
}

/// Numbers and the leading bits of ids, in one space: numbers are positive and ids negative.
enum LookupKey {
  static func of(_ reference: TaskReference) -> Int64 {
    switch reference.key {
    case .number(let number): Int64(max(0, number))
    case .id(let id): of(leadingBits: id.leadingBits)
    case .prefix(let prefix): of(leadingBits: prefix.leadingBits)
    }
  }

  static func all(id: RecordID, number: Int?) -> [Int64] {
    [of(leadingBits: id.leadingBits)] + (number.map { [Int64($0)] } ?? [])
  }

  /// The keys that a damaged file seems to have, so that asking for its task names the damage.
  static func salvaged(from bytes: [UInt8], name: String) -> [Int64] {
    let numbers = Salvage.values(of: "displayId", in: bytes).compactMap { Int($0.text) }.filter(Limits.numbers.contains)
    let ids = Salvage.values(of: "id", in: bytes).map(\.text) + [String(name.dropLast(5).suffix(8))]
    return numbers.map(Int64.init) + ids.compactMap { IDPrefix($0).map { of(leadingBits: $0.leadingBits) } }
  }

  private static func of(leadingBits: UInt32) -> Int64 { -1 - Int64(leadingBits) }
}

extension FileStatus {
  /// A digest of all that a change to the file alters. It is never 0.
  var stamp: UInt64 {
    var fingerprint = Fingerprint(seed: inode)
    for value in [Int64(size), modified, changed] { fingerprint.add(UInt64(bitPattern: value)) }
    return fingerprint.value | 1
  }
}
