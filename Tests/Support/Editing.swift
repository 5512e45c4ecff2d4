import RegexBuilder
import TransitKit
import TransitSystem

// Edits by hand, made in Swift because `sed` and its kin take different flags on Linux and macOS.

extension String {
  /// The text with the first match replaced. It throws if there is none, so that no test passes on an unmade edit.
  func replacingFirst(_ old: some RegexComponent, with new: String) throws -> String {
    guard contains(old) else { throw Failure(description: "Found no \(old) in: \(self)") }
    return replacing(old, with: new, maxReplacements: 1)
  }

  /// A record's file without the lines of its stamps and rivals.
  var withoutStamps: String {
    replacing(#/ *"[^"\n]*@(stamp|rivals)": .*\n/#, with: "").replacing(#/,\n( *\})/#) { "\n" + $0.1 }
      .replacing(#/\{\n *\}/#, with: "{}").replacing(#/ *("superseded": \{)?"@format": 3\}?,\n/#, with: "")
  }

  /// The text with a line added, so that it has that number, counting from 1.
  func inserting(_ line: String, asLine number: Int) -> String {
    var all = lines
    all.insert(line, at: number - 1)
    return all.joined(separator: "\n")
  }
}

extension Clone {
  /// Writes a file again with changed text.
  func rewrite(_ file: String, _ change: (String) throws -> String) throws {
    try write(file, change(read(file)))
  }

  /// Replaces the first match in a file, which must have one.
  func replace(_ old: some RegexComponent, with new: String, in file: String) throws {
    try rewrite(file) { try $0.replacingFirst(old, with: new) }
  }

  /// Creates a file of zeros that takes no room on the disk.
  func writeSparseFile(_ file: String, size: Int) throws {
    try write(file, "")
    try systemCall("resize", file) { truncate(path + "/" + file, off_t(size)) }
  }

  /// Creates a script that stands in for a text editor, and returns its path.
  ///
  /// It runs a shell command, then applies substitutions, which must keep to POSIX `sed`, to the file that it is given.
  func editor(running command: String = ":", substituting substitutions: String) throws -> String {
    try script("../editor", "\(command)\nsed \(substitutions.shellWord) \"$1\" > \"$1.new\" && mv \"$1.new\" \"$1\"")
    return path + "/../editor"
  }
}
