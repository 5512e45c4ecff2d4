import TransitGit

/// The file by which a branch of Transit's tells Vercel not to deploy it. Other services go by `[skip ci]`.
enum BuildSwitch {
  static let path = "vercel.json"
  static let content = Array("{\"git\": {\"deploymentEnabled\": false}}\n".utf8)
}

extension ObjectStore {
  func startsNoBuild(_ commit: ObjectID) throws -> Bool { try item(at: BuildSwitch.path, in: root(of: commit)) != nil }

  /// The tree with that file.
  func startingNoBuild(_ tree: ObjectID?) throws -> ObjectID {
    try writeTree(from: tree, changing: [BuildSwitch.path: .file(write(.blob, BuildSwitch.content))])
  }
}
