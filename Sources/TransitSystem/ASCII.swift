/// Names for the bytes that parsers and writers look for. They are inlinable because those loops are hot.
extension UInt8 {
  @inlinable package static var backspace: UInt8 { UInt8(ascii: "\u{8}") }
  @inlinable package static var tab: UInt8 { UInt8(ascii: "\t") }
  @inlinable package static var lineFeed: UInt8 { UInt8(ascii: "\n") }
  @inlinable package static var carriageReturn: UInt8 { UInt8(ascii: "\r") }
  @inlinable package static var escape: UInt8 { UInt8(ascii: "\u{1B}") }
  @inlinable package static var space: UInt8 { UInt8(ascii: " ") }
  @inlinable package static var quote: UInt8 { UInt8(ascii: "\"") }
  @inlinable package static var plus: UInt8 { UInt8(ascii: "+") }
  @inlinable package static var comma: UInt8 { UInt8(ascii: ",") }
  @inlinable package static var hyphen: UInt8 { UInt8(ascii: "-") }
  @inlinable package static var period: UInt8 { UInt8(ascii: ".") }
  @inlinable package static var slash: UInt8 { UInt8(ascii: "/") }
  @inlinable package static var colon: UInt8 { UInt8(ascii: ":") }
  @inlinable package static var semicolon: UInt8 { UInt8(ascii: ";") }
  @inlinable package static var openBracket: UInt8 { UInt8(ascii: "[") }
  @inlinable package static var backslash: UInt8 { UInt8(ascii: "\\") }
  @inlinable package static var closeBracket: UInt8 { UInt8(ascii: "]") }
  @inlinable package static var underscore: UInt8 { UInt8(ascii: "_") }
  @inlinable package static var backtick: UInt8 { UInt8(ascii: "`") }
  @inlinable package static var openBrace: UInt8 { UInt8(ascii: "{") }
  @inlinable package static var delete: UInt8 { UInt8(ascii: "\u{7F}") }

  @inlinable package var isDigit: Bool { self >= UInt8(ascii: "0") && self <= UInt8(ascii: "9") }
  @inlinable package var isASCIIAlphanumeric: Bool { isDigit || isASCIILetter }
  @inlinable package var isASCIILetter: Bool { caseFolded >= UInt8(ascii: "a") && caseFolded <= UInt8(ascii: "z") }

  /// The value of a hex digit in either case.
  @inlinable package var hexValue: UInt8? {
    if isDigit { return self - UInt8(ascii: "0") }
    guard isASCIILetter, caseFolded <= UInt8(ascii: "f") else { return nil }
    return caseFolded - UInt8(ascii: "a") + 10
  }

  /// The digit, in lower case, for a value from 0 to 15.
  @inlinable package init(digit value: UInt8) {
    self = value < 10 ? UInt8(ascii: "0") + value : UInt8(ascii: "a") + value - 10
  }

  /// A capital letter as a small one. The two differ in one bit.
  @inlinable var caseFolded: UInt8 { self | 0b10_0000 }
}
