import TransitCore

/// The keys of a JSON text's first record, which tell whose export it is.
struct JSONOutline {
  private var keys: Set<String> = []
  /// Whether one of its values is an object with tasks.
  private var hasTags = false
  /// Whether it, or a record in one of its values, has Asana's key for an id.
  private var hasGID = false

  init(_ object: JSONObject) {
    keys = Set(object.members.map { LooseFields.key($0.key) })
    hasTags = object.members.contains { $0.value["tasks"].array != nil }
    hasGID = object["data"].map { $0 == [] || ($0.array?.first ?? $0)["gid"] != .null } ?? false
  }

  /// Builds no values, so that a large file which is no export costs little to refuse.
  init(skimming bytes: [UInt8]) {
    let mostKeys = 1000
    guard var index = bytes.firstIndex(where: { $0 > .space && $0 != .openBracket }), bytes[index] == .openBrace else {
      return
    }
    var depth = 0
    var lastText = 0..<0
    var keyCount = 0
    repeat {
      switch bytes[index] {
      case .openBrace, .openBracket: depth += 1
      case UInt8(ascii: "}"), .closeBracket: depth -= 1
      case .quote:
        let start = index + 1
        index = start
        while index < bytes.count, bytes[index] != .quote { index += bytes[index] == .backslash ? 2 : 1 }
        lastText = start..<min(index, bytes.count)
      case .colon where depth == 1:
        keys.insert(LooseFields.key(String(bytes: bytes[lastText].prefix(100))))
        keyCount += 1
      case .colon where depth == 2: hasTags = hasTags || bytes[lastText].elementsEqual("tasks".utf8)
      case .colon where depth == 3: hasGID = hasGID || bytes[lastText].elementsEqual("gid".utf8)
      default: break
      }
      index += 1
    } while depth > 0 && index < bytes.count && keyCount < mostKeys
  }

  var format: ImportFormat? {
    if keys.contains("transitexport") { return .transit }
    if keys.isSuperset(of: ["cards", "lists"]) || keys.isSuperset(of: ["idlist", "name"]) { return .trello }
    if keys.contains("gid") || (keys.contains("data") && hasGID) { return .asana }
    if !keys.contains("title"), keys.contains("tasks") || hasTags { return .taskmaster }
    if keys.contains("uuid") || keys.isSuperset(of: ["description", "entry"]) { return .taskwarrior }
    if !keys.isDisjoint(with: ["number", "state", "htmlurl", "body"]) { return .github }
    if keys.contains("title") { return keys.contains("id") ? .beads : .github }
    return keys.contains("id") || keys.contains("type") ? .beads : nil
  }
}
