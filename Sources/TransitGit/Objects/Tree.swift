/// A tree object: the entries of one folder, in git's order.
package struct Tree: Sendable, Equatable {
  package struct Item: Sendable, Hashable {
    package var mode: UInt32
    package var id: ObjectID

    package static func file(_ id: ObjectID) -> Item { Item(mode: 0o100644, id: id) }
    package static func folder(_ id: ObjectID) -> Item { Item(mode: 0o40000, id: id) }

    package var isFolder: Bool { mode == 0o40000 }
    package var isSubmodule: Bool { mode == 0o160000 }
    package var isFile: Bool { mode & 0o170000 == 0o100000 }
  }

  /// Names are bytes: git does not require UTF-8, and two spellings of one accented name are two files.
  package var items: [[UInt8]: Item] = [:]

  package init() {}

  init(content: [UInt8], idLength: Int) throws {
    items.reserveCapacity(content.count / (idLength + 16))
    var offset = 0
    while offset < content.count {
      guard let space = content[offset...].firstIndex(of: .space), let end = content[space...].firstIndex(of: 0),
        end + idLength < content.count
      else { throw GitError("read a tree", "it is malformed") }
      let mode = content[offset..<space].reduce(UInt32(0)) { $0 &* 8 &+ UInt32($1 & 7) }
      items[Array(content[space + 1..<end])] = Item(mode: mode, id: ObjectID(bytes: content[end + 1...end + idLength]))
      offset = end + idLength + 1
    }
  }

  package subscript(name: String) -> Item? {
    get { items[Array(name.utf8)] }
    set { items[Array(name.utf8)] = newValue }
  }

  /// The id of the folder with a name; nil if there is none.
  package func folder(_ name: String) -> ObjectID? { self[name].flatMap { $0.isFolder ? $0.id : nil } }

  package var content: [UInt8] {
    // Git sorts a folder as if its name ended in a slash.
    let keyed = items.map { (key: $0.value.isFolder ? $0.key + [.slash] : $0.key, item: $0.value) }
    var content: [UInt8] = []
    for (key, item) in keyed.sorted(by: { $0.key.lexicographicallyPrecedes($1.key) }) {
      content += (item.isFolder ? "40000" : item.mode == 0o100644 ? "100644" : String(item.mode, radix: 8)).utf8
      content.append(.space)
      content += item.isFolder ? key.dropLast() : key[...]
      content.append(0)
      content += item.id.bytes
    }
    return content
  }
}
