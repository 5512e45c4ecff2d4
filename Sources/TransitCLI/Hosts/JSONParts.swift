import TransitKit

/// Transit in a JSON file's list of MCP servers.
struct ServerEntry: FilePart {
  let list: String
  let value: JSON

  func isIn(_ file: [UInt8]) throws(ParseError) -> Bool {
    try JSONText(file).root[list]?["transit"].map { String(bytes: file[$0.range]).runsTransit("mcp") } ?? false
  }

  func adding(to file: [UInt8]) throws(ParseError) -> [UInt8] {
    guard try !isIn(file) else { return file }
    var text = try JSONText(file)
    if let other = text.root[list]?["transit"] { throw .otherServer(at: text.line(of: other)) }
    try text.append(value, as: "transit", to: text.container(at: [list], like: [:]))
    return text.bytes
  }

  func removing(from file: [UInt8]) throws(ParseError) -> [UInt8] {
    var text = try JSONText(file)
    guard try isIn(file), let servers = text.root[list], let entry = servers["transit"] else { return file }
    try text.prune([text.root, servers, entry])
    return text.bytesUnlessEmpty
  }
}

/// A hook that runs `prime`, in a JSON file's hooks for one event.
struct HookEntry: FilePart {
  let event: String
  let value: JSON
  /// What the file must say its format is.
  var version: Int?

  /// One that the user has adapted counts too.
  func isIn(_ file: [UInt8]) throws(ParseError) -> Bool {
    try JSONText(file).root["hooks"]?[event]?.trail {
      $0.runsTransit("prime") && ["transit prime", "transit -"].contains(where: $0.contains)
    } != nil
  }

  func adding(to file: [UInt8]) throws(ParseError) -> [UInt8] {
    guard try !isIn(file) else { return file }
    var text = try JSONText(file)
    if let version, text.root["version"] == nil {
      try text.append(JSON(version), as: "version", to: text.container(at: [], like: [:]))
    }
    try text.append(value, to: text.container(at: ["hooks", event], like: []))
    return text.bytes
  }

  func removing(from file: [UInt8]) throws(ParseError) -> [UInt8] {
    var text = try JSONText(file)
    guard let hooks = text.root["hooks"],
      let trail = hooks[event]?.trail(toCommand: {
        $0.hasPrefix("transit prime") && !$0.contains(where: ";&|".contains)
      })
    else {
      return file
    }
    try text.prune([text.root, hooks] + trail)
    return text.bytesUnlessEmpty
  }
}

extension JSONText.Node {
  /// The nodes from this one down to an object with such a command.
  fileprivate func trail(toCommand isWanted: (String) -> Bool) -> [Self]? {
    if self["command"]?.value.string.map(isWanted) == true { return [self] }
    for child in children { if let rest = child.trail(toCommand: isWanted) { return [self] + rest } }
    return nil
  }
}

extension JSONText {
  fileprivate func line(of node: Node) -> Int { bytes[..<node.start].count { $0 == .lineFeed } + 1 }

  /// The object or array at a path of keys, which is made if it is missing.
  fileprivate mutating func container(at path: [String], like empty: JSON) throws(ParseError) -> Node {
    var node = root
    for depth in 0...path.count {
      let expected = depth == path.count ? empty : [:]
      guard node.value == expected else {
        throw ParseError(
          line: line(of: node),
          "\(node.key?.quoted ?? "it") is \(node.value.kindName), where \(expected.kindName) belongs")
      }
      guard depth < path.count else { break }
      guard let child = node[path[depth]] else {
        try append(depth + 1 == path.count ? empty : [:], as: path[depth], to: node)
        return try container(at: path, like: empty)
      }
      node = child
    }
    return node
  }

  /// Removes the last of some nested nodes, with those around it that would be left to say nothing.
  fileprivate mutating func prune(_ nodes: [Node]) throws(ParseError) {
    var trail = nodes[...]
    while trail.count > 2, let parent = trail.dropLast().last,
      parent.children.count(where: { $0.key != "matcher" }) == 1,
      !hasComments(in: parent.range)
    {
      trail.removeLast()
    }
    if let child = trail.popLast(), let parent = trail.last { try remove(child, from: parent) }
  }

  fileprivate var bytesUnlessEmpty: [UInt8] {
    root.children.allSatisfy { $0.key == "version" } && !hasComments(in: bytes.indices) ? [] : bytes
  }
}
