#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension TaskStore {
  /// Opens the store of the repository that a file URL is in.
  public init(at url: URL, options: StoreOptions = StoreOptions()) throws {
    try self.init(at: url.localPath(), options: options)
  }

  /// Opens the store of the repository that a file URL is in, or else the one that its git config `transit.dir` names.
  public init(near url: URL, options: StoreOptions = StoreOptions()) throws {
    try self.init(near: url.localPath(), options: options)
  }

  /// Opens the store of the repository that a file URL is in, first creating the store, and the repository if need be.
  @discardableResult
  public static func create(at url: URL, options: StoreOptions = StoreOptions()) throws -> TaskStore {
    try create(at: url.localPath(), options: options)
  }

  /// The root of the working tree, which holds `.transit`.
  public var rootURL: URL { URL(filePath: root, directoryHint: .isDirectory) }

  /// Imports the file or folder at a file URL, as ``importTasks(fromPath:options:)`` does.
  @discardableResult
  public func importTasks(from url: URL, options: ImportOptions = ImportOptions()) throws -> ImportSummary {
    try importTasks(fromPath: url.localPath(), options: options)
  }
}

extension RepositorySettings {
  /// The settings of the repository that a file URL is in.
  public init(at url: URL, options: StoreOptions = StoreOptions()) throws {
    try self.init(at: url.localPath(), options: options)
  }
}

extension URL {
  fileprivate func localPath() throws -> String {
    guard isFileURL else {
      throw TransitError(
        .invalidInput, "A URL with the scheme \((scheme ?? "").quoted) names no local file. Give a file URL.")
    }
    return absoluteURL.path(percentEncoded: false)
  }
}
