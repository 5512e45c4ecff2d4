import TransitCore

/// Builds a private binary record, in this machine's byte order.
struct ByteWriter {
  var bytes: [UInt8] = []

  init() {}

  mutating func put(_ number: some FixedWidthInteger) {
    withUnsafeBytes(of: number) { bytes.append(contentsOf: $0) }
  }

  mutating func put(_ id: RecordID) {
    put(id.high)
    put(id.low)
  }

  mutating func put(_ text: String) { put(block: text.utf8) }

  mutating func put(block: some Collection<UInt8>) {
    put(UInt32(block.count))
    bytes.append(contentsOf: block)
  }

  mutating func put<Item>(list: [Item], each: (inout ByteWriter, Item) -> Void) {
    put(UInt32(list.count))
    for item in list { each(&self, item) }
  }

  /// The bytes behind a checksum. A file system, like SQLite, does not notice damage inside a value.
  var sealed: [UInt8] { withUnsafeBytes(of: Fingerprint.of(bytes), Array.init) + bytes }
}

/// Reads what a `ByteWriter` wrote. Past the end it reads zeros, never foreign memory.
struct ByteReader {
  private(set) var rest: UnsafeRawBufferPointer

  init(_ bytes: UnsafeRawBufferPointer) { rest = bytes }

  static func isIntact(sealed bytes: [UInt8]) -> Bool {
    bytes.withUnsafeBytes { buffer in
      var reader = ByteReader(buffer)
      var fingerprint = Fingerprint()
      let checksum: UInt64 = reader.number()
      fingerprint.add(reader.rest)
      return buffer.count >= 8 && fingerprint.value == checksum
    }
  }

  mutating func take(_ count: Int) -> UnsafeRawBufferPointer {
    let count = min(count, rest.count)
    defer { rest = UnsafeRawBufferPointer(start: rest.baseAddress?.advanced(by: count), count: rest.count - count) }
    return UnsafeRawBufferPointer(start: rest.baseAddress, count: count)
  }

  mutating func number<Number: FixedWidthInteger & BitwiseCopyable>(_: Number.Type = Number.self) -> Number {
    let bytes = take(MemoryLayout<Number>.size)
    return bytes.count == MemoryLayout<Number>.size ? bytes.loadUnaligned(as: Number.self) : 0
  }

  mutating func id() -> RecordID { RecordID(high: number(), low: number()) }
  mutating func block() -> UnsafeRawBufferPointer { take(Int(number(UInt32.self))) }
  mutating func text() -> String { String(decoding: block(), as: UTF8.self) }

  mutating func skipList<Number: FixedWidthInteger>(of _: Number.Type) {
    _ = take(Int(number(UInt32.self)) * MemoryLayout<Number>.size)
  }

  mutating func list<Item>(each: (inout ByteReader) -> Item) -> [Item] {
    let count = min(Int(number(UInt32.self)), rest.count)
    return count == 0 ? [] : (0..<count).map { _ in each(&self) }
  }
}
