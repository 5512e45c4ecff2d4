#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Timestamp {
  /// The instant of a `Date`, to the nearest millisecond.
  public init(_ date: Date) {
    let milliseconds = (date.timeIntervalSince1970 * 1000).rounded()
    self.init(milliseconds: Int64(exactly: milliseconds) ?? (milliseconds < 0 ? .min : .max))
  }

  /// The instant as a `Date`.
  public var date: Date { Date(timeIntervalSince1970: Double(milliseconds) / 1000) }
}

extension RecordID {
  /// The id with the same bits as a `UUID`.
  public init(_ uuid: UUID) {
    let (high, low) = unsafeBitCast(uuid.uuid, to: (UInt64, UInt64).self)
    self.init(high: UInt64(bigEndian: high), low: UInt64(bigEndian: low))
  }

  /// The id as a `UUID`.
  public var uuid: UUID { UUID(uuid: unsafeBitCast((high.bigEndian, low.bigEndian), to: uuid_t.self)) }
}

extension TransitError: LocalizedError {
  /// The hint.
  public var errorDescription: String? { hint }
}

extension FileProblem: LocalizedError {
  /// The problem as `path:line: cause`.
  public var errorDescription: String? { description }
}
