import TransitCore

/// Reads a `.beans` folder.
enum BeansReader {
  static func read(_ folder: MarkdownFolder) throws -> SourceContent {
    var content = SourceContent()
    for subfolder in ["", "archive"] {
      for document in try folder.documents(in: subfolder, notingIn: &content) {
        var item = SourceItem(document)
        item.id = item.id ?? document.stem.split(separator: "--").first.map(String.init)
        item.isPutAway = subfolder == "archive"
        content.items.append(item)
      }
    }
    assignMilestones(&content.items)
    return content
  }

  /// A milestone is a bean too, and whatever is below it leads to it.
  private static func assignMilestones(_ items: inout [SourceItem]) {
    let deepest = 16
    let byID = Dictionary(items.map { ($0.id ?? "", $0) }) { first, _ in first }
    func parent(of item: SourceItem) -> SourceItem? { item.plan.text(of: .parent).flatMap { byID[$0] } }
    for index in items.indices where items[index].plan.text(of: .milestone) == nil {
      let line = sequence(first: items[index], next: parent).prefix(deepest)
      items[index].plan.add(line.first { $0.type?.folded == "milestone" }?.title, to: .milestone)
    }
  }
}
