import TransitCore
import TransitSystem

/// A file of the code, or some of its lines, as a person writes that: `FILE[:LINE[-LINE]]`.
package struct CodePlace: Sendable {
  private let text: String
  private let folder: String?

  /// - Parameter folder: What a relative path starts from; nil for the root of the working tree.
  package init(_ text: String, in folder: String? = nil) {
    self.text = text
    self.folder = folder
  }

  /// Its path from the root of a working tree, and its lines.
  func resolved(in root: String) throws -> (path: String, lines: ClosedRange<Int>?) {
    let start = folder.flatMap { ($0 + "/").hasPrefix(root + "/") ? $0 : nil } ?? root
    let (name, numbers) = Files.exists(text.resolved(against: start)) ? (text, []) : split()
    let place = name.resolved(against: start)
    let real = Files.realPath(place.parentPath).map { $0 + "/" + place.lastPathName }
    guard let path = real?.removingPrefix(root + "/"), let status = Files.status(root + "/" + path),
      !path.hasPrefix(".git/")
    else {
      throw TransitError.invalid(
        "There is no file \(name.quoted) in the code's working tree. Expected FILE, FILE:LINE or FILE:LINE-LINE.")
    }
    guard status.kind != .folder else {
      throw TransitError.invalid(
        "\(name.quoted) is a folder. Name a file, or list its tasks with the query file:\(path.queryValue).")
    }
    guard let first = numbers.min(), let last = numbers.max() else { return (path, nil) }
    let bytes = status.kind == .file ? try Files.read(root + "/" + path) ?? [] : [.lineFeed]
    let count = bytes.count { $0 == .lineFeed } + (bytes.last ?? .lineFeed == .lineFeed ? 0 : 1)
    guard (1..<count + 1).contains(first) else {
      throw TransitError.invalid("\(path.quoted) has \(count.counted("line")), so there is no line \(first).")
    }
    return (path, first...min(last, count))
  }

  /// It also takes `FILE:LINE:COLUMN` from a compiler, `FILE:LINE,LINE` from git, and `FILE#L3-L9` from a forge.
  private func split() -> (name: String, numbers: [Int]) {
    var name = text.removingSuffix(":") ?? text
    var numbers: [Int] = []
    for _ in 0..<2 {
      guard let mark = name.lastIndex(where: { $0 == ":" || $0 == "#" }),
        case let words = name[mark...].dropFirst().split(
          omittingEmptySubsequences: false, whereSeparator: "-,–".contains),
        case let found = words.compactMap({ Int($0.drop { $0 == "L" }) }), found.count == words.count, found.count <= 2
      else { break }
      (name, numbers) = (String(name[..<mark]), found)
    }
    return (name, numbers)
  }
}
