import TransitKit
import TransitSystem

/// Something of Transit's in a file that is the user's. An empty file stands for none.
protocol FilePart {
  func isIn(_ file: [UInt8]) throws(ParseError) -> Bool
  func adding(to file: [UInt8]) throws(ParseError) -> [UInt8]
  func removing(from file: [UInt8]) throws(ParseError) -> [UInt8]
}

extension String {
  /// Whether some configuration runs one of Transit's commands, however the user has spelled that.
  func runsTransit(_ command: String) -> Bool {
    let words = split { !$0.isLetter && !$0.isNumber && !"-_./".contains($0) }.map(String.init)
    return words.contains(command) && words.contains { $0.lastPathName == "transit" }
  }
}

extension ParseError {
  static func otherServer(at line: Int) -> ParseError {
    ParseError(line: line, "another program's server is called transit. Give it another name")
  }
}

/// The hosts' files in one project. All changes are worked out before any is saved, so a damaged file stops them all.
struct HostFiles {
  struct File {
    let path: String
    fileprivate let original: [UInt8]
    fileprivate var bytes: [UInt8]
    fileprivate let existed: Bool
    /// Whether a link leads to it, which would break without it.
    fileprivate var isLinked = false
    /// What of Transit's it holds or held.
    fileprivate(set) var parts: [String] = []

    var change: String {
      bytes == original ? "unchanged" : !existed ? "created" : bytes.isEmpty && !isLinked ? "removed" : "updated"
    }
  }

  private let root: String
  private(set) var files: [File] = []

  init(in root: String) { self.root = root }

  var hostsInUse: [AgentHost] { AgentHost.allCases.filter { $0.signs.contains { Files.exists(root + "/" + $0) } } }

  mutating func add(_ host: AgentHost, guide: GuideBlock) throws {
    for (name, path, part) in try [("MCP server", host.server), ("hook", host.hook)].map({ ($0, $1.path, $1.part) }) + [
      ("guide", guidePath(of: host), guide)
    ] {
      try change(path, noting: name, part.adding)
    }
  }

  /// A guide stays for as long as another host that reads it is set up.
  mutating func remove(_ hosts: [AgentHost], guide: GuideBlock) throws {
    var others = self
    let kept = try AgentHost.allCases.filter { host in
      !hosts.contains(host) && (try? host.server.part.isIn(others.bytes(of: host.server.path))) == true
    }.map { try others.index(of: others.guidePath(of: $0)) }.map { others.files[$0].path }
    for host in hosts {
      try change(host.server.path, noting: "MCP server", host.server.part.removing)
      try change(host.hook.path, noting: "hook", host.hook.part.removing)
      for path in try [host.instructions, guidePath(of: host)] {
        let index = try index(of: path)
        if !kept.contains(files[index].path) { try change(path, noting: "guide", guide.removing) }
      }
    }
  }

  func save() throws {
    for file in files where file.bytes != file.original {
      let path = root + "/" + file.path
      guard file.change != "removed" else {
        try Files.remove(path)
        Files.removeEmptyFolders(above: file.path, under: root)
        continue
      }
      try Files.createFolder(path.parentPath)
      try Files.replaceKeepingMode(path, with: file.bytes)
    }
  }

  /// `AGENTS.md`, if the host's own file takes that in.
  private mutating func guidePath(of host: AgentHost) throws -> String {
    let words = String(bytes: try bytes(of: host.instructions)).split(whereSeparator: \.isWhitespace)
    return words.contains { ["@AGENTS.md", "@./AGENTS.md"].contains($0) } ? "AGENTS.md" : host.instructions
  }

  private mutating func bytes(of path: String) throws -> [UInt8] {
    let index = try index(of: path)
    return files[index].bytes
  }

  private mutating func change(_ path: String, noting part: String, _ edit: ([UInt8]) throws(ParseError) -> [UInt8])
    throws
  {
    let index = try index(of: path)
    do { files[index].bytes = try edit(files[index].bytes) } catch {
      throw TransitError(
        .damagedFile,
        "\(files[index].path):\(error.line): \(error.cause.sentence) Nothing was changed. Mend the file, and try again."
      )
    }
    if !files[index].parts.contains(part) { files[index].parts.append(part) }
  }

  private mutating func index(of name: String) throws -> Int {
    let path = try resolved(name)
    if !files.contains(where: { $0.path == path }) {
      let bytes = try Files.read(root + "/" + path, limit: Limits.fileBytes)
      guard bytes?.contains(0) != true else {
        throw TransitError(
          .damagedFile, "\(path.printable) is not UTF-8 text. Nothing was changed. Save it as that, and try again.")
      }
      files.append(File(path: path, original: bytes ?? [], bytes: bytes ?? [], existed: bytes != nil))
    }
    let index = files.firstIndex { $0.path == path } ?? 0
    if path.lastPathName != name.lastPathName { files[index].isLinked = true }
    return index
  }

  /// A repository can hold any link, so one that leaves the project, or enters git's own folder, is not followed.
  private func resolved(_ name: String) throws -> String {
    var (known, rest) = (root + "/" + name, "")
    while !Files.exists(known) { (known, rest) = (known.parentPath, "/" + known.lastPathName + rest) }
    guard let path = Files.realPath(known).flatMap({ ($0 + rest).removingPrefix(root + "/") }),
      !path.pieces(separatedBy: "/").contains(".git")
    else {
      throw TransitError(
        .preconditionFailed,
        "\(name) is reached by a link that leads to no file of this project. Nothing was changed. Replace the link, and try again."
      )
    }
    return path
  }
}
