import CTransitWorkbook
import TransitCore
import TransitSystem

/// The XML files of a zip archive. Each is parsed as it is unpacked, so none is ever in memory whole.
final class ZippedXML {
  enum Event {
    /// Names come without their namespace's prefix.
    case start(String, attributes: [String: String])
    case end(String)
    case text(UnsafeRawBufferPointer)
  }

  private let archive: unzFile
  private var handle: (Event) throws -> Void = { _ in }
  private var failure: (any Error)?
  /// How many more bytes may be unpacked or made.
  private var allowance = Limits.importBytes

  private init(_ archive: unzFile) { self.archive = archive }

  static func reading<Value>(_ bytes: [UInt8], _ body: (ZippedXML) throws -> Value) throws -> Value {
    try bytes.withUnsafeBufferPointer { buffer in
      var memory = transit_zip_memory(bytes: buffer.baseAddress, count: ZPOS64_T(buffer.count), position: 0)
      return try withUnsafeMutablePointer(to: &memory) { memory in
        guard let archive = transit_zip_open(memory) else { throw damage }
        defer { unzClose(archive) }
        return try body(ZippedXML(archive))
      }
    }
  }

  static var damage: TransitError {
    .invalid("This workbook is damaged or cut short. Save it again, or save the sheet as CSV.")
  }

  /// Counts some bytes against the limit of an import.
  func spend(_ count: Int) throws {
    allowance -= min(count, allowance + 1)
    guard allowance < 0 else { return }
    throw TransitError.invalid(
      "This workbook unpacks to more than the limit of \(Limits.importBytes >> 20) MiB. Split it.")
  }

  /// Returns false if the archive has no such file.
  @discardableResult
  func parse(_ name: String, _ handle: @escaping (Event) throws -> Void) throws -> Bool {
    let inAnyCase: Int32 = 2
    guard unzLocateFile(archive, name, inAnyCase) == UNZ_OK else { return false }
    var about = unz_file_info64()
    guard unzGetCurrentFileInfo64(archive, &about, nil, 0, nil, 0, nil, 0) == UNZ_OK else { throw Self.damage }
    // minizip unpacks no more than the size that a file declares.
    try spend(Int(clamping: about.uncompressed_size))
    guard unzOpenCurrentFile(archive) == UNZ_OK, let parser = XML_ParserCreate(nil) else { throw Self.damage }
    defer { XML_ParserFree(parser) }
    self.handle = handle
    defer { self.handle = { _ in } }
    listen(to: parser)
    // Expat reads a token that is cut in two from its start again, so the pieces are large.
    var piece = [CChar](repeating: 0, count: min(16 << 20, Int(about.uncompressed_size) + 1))
    while true {
      try Interruption.check()
      let count = unzReadCurrentFile(archive, &piece, UInt32(piece.count))
      let isSound = count >= 0 && XML_Parse(parser, piece, count, count == 0 ? 1 : 0) == XML_STATUS_OK
      if let failure { throw failure }
      guard isSound, count > 0 || unzCloseCurrentFile(archive) == UNZ_OK else { throw Self.damage }
      if count == 0 { return true }
    }
  }

  private func listen(to parser: XML_Parser) {
    XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
    XML_SetStartElementHandler(parser) { context, name, list in
      var attributes: [String: String] = [:]
      var index = 0
      while let key = list?[index], let value = list?[index + 1] {
        attributes[ZippedXML.localName(key)] = String(cString: value)
        index += 2
      }
      ZippedXML.tell(context, .start(ZippedXML.localName(name), attributes: attributes))
    }
    XML_SetEndElementHandler(parser) { context, name in ZippedXML.tell(context, .end(ZippedXML.localName(name))) }
    XML_SetCharacterDataHandler(parser) { context, text, count in
      ZippedXML.tell(context, .text(UnsafeRawBufferPointer(start: text, count: Int(count))))
    }
    // No workbook declares entities, and they could unpack to any size.
    XML_SetStartDoctypeDeclHandler(parser) { context, _, _, _, _ in ZippedXML.at(context)?.failure = ZippedXML.damage }
  }

  private static func at(_ context: UnsafeMutableRawPointer?) -> ZippedXML? {
    context.map { Unmanaged<ZippedXML>.fromOpaque($0).takeUnretainedValue() }
  }

  private static func tell(_ context: UnsafeMutableRawPointer?, _ event: Event) {
    guard let reader = at(context), reader.failure == nil else { return }
    do { try reader.handle(event) } catch { reader.failure = error }
  }

  private static func localName(_ name: UnsafePointer<CChar>?) -> String {
    guard let name else { return "" }
    return String(cString: strchr(name, Int32(UInt8.colon)).map { UnsafePointer($0) + 1 } ?? name)
  }
}
