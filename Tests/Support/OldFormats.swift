import TransitKit
import TransitSystem

extension Sandbox {
  /// A repository with the project Web and a remote, whose store has an earlier format.
  ///
  /// - Parameters:
  ///   - format: That format.
  ///   - fill: Adds what the store is to hold.
  func published(inFormat format: Int, fill: (Clone) throws -> Void = { _ in }) throws -> Clone {
    let clone = try published()
    try clone.asRelease(ofFormat: format) { try fill(clone) }
    try clone.sh("git push -q origin main")
    return clone
  }

  /// A repository with a remote, whose store has format 1 and holds an import as a release made it then.
  ///
  /// - Parameter name: A branch of the fixture. One that ends in `-again` continues another with a second import.
  func published(withOldImport name: String) throws -> Clone {
    let clone = try folder("a")
    try clone.sh("git init -q && git init -q --bare \(remote.path) && git remote add origin \(remote.path)")
    try clone.takeOldImport(name)
    try clone.sh("git push -qu origin main && transit doctor --fix")
    return clone
  }
}

extension Clone {
  /// The format of the store on the branch that is checked out.
  var format: Int? { get throws { try JSON(parsing: read(StorePath.config).bytes)["formatVersion"].integer } }

  /// Moves forward to a branch of the fixture of old imports.
  func takeOldImport(_ name: String) throws {
    try sh("git fast-import --quiet < \(fixtures)/format-1-imports.stream && git merge -q --ff-only refs/old/\(name)")
  }

  /// Makes changes, and leaves them as one commit of the files that a release with an earlier format wrote.
  func asRelease(ofFormat format: Int, _ change: () throws -> Void) throws {
    let start = try head
    // Without it, the upgrade that this takes back could be the very commit that another clone makes.
    try sh("git commit -q --allow-empty -m Start")
    try change()
    try write(StorePath.config, StoreFormat.config(of: format))
    try write(StorePath.attributes, StoreFormat.attributes(of: format))
    let laterKeys = format == 1 ? TaskFile.planningFields + ["links"] : []
    for file in try sh("git ls-files '.transit/*/*.json'").lines {
      try rewrite(file) { text in
        guard file.hasPrefix(".transit/tasks/") else { return text.withoutStamps }
        return try laterKeys.reduce(text.withoutStamps) {
          try $0.replacing(Regex("  \"\($1)\": (null|\\[\\]),\n\n"), with: "")
        }
      }
    }
    try sh("git reset -q --soft \(start) && git commit -qm 'Change tasks' .transit")
  }
}
