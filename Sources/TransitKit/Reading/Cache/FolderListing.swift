import TransitCore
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

    var damage: PackedDamage { PackedDamage(payload) }

    /// The keys under which a lookup finds the file.
    var keys: [Int64] {
      switch kind {
      case .task, .strayTask: LookupKey.all(of: task)
      case .damaged: damage.keys
      case .folder, .commentFolder: []
      }
    }
  }

  let path: String
  /// A checksum, the folder's stamp, and the entries.
  let bytes: [UInt8]
  /// For a plain listing that a running program keeps: its tasks, as far as they have been decoded.
  var decoded: DecodedTasks?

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

  /// Whether it holds neither damage, which is never taken on trust, nor a task that may have a twin.
  var isPlain: Bool {
    var isPlain = true
    visit { if $0.kind == .damaged || $0.kind == .strayTask { isPlain = false } }
    return isPlain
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

extension FileStatus {
  /// A digest of all that a change to the file alters. It is never 0.
  package var stamp: UInt64 {
    // As a seed, the inode could cancel out against the size.
    var fingerprint = Fingerprint()
    fingerprint.add(inode)
    for value in [Int64(size), modified, changed] { fingerprint.add(UInt64(bitPattern: value)) }
    return fingerprint.value | 1
  }
}
