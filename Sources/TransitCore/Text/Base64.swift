#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension [UInt8] {
  package var base64: String { Data(self).base64EncodedString() }

  /// Nil if the text is not Base64. It may be broken into lines.
  package init?(base64 text: String) {
    guard let data = Data(base64Encoded: Data(text.utf8.filter { $0 > .space })) else { return nil }
    self.init(data)
  }
}
