import TransitCore
import TransitGit
import TransitSystem

/// A repository on a forge that this clone exchanges issues with. It is kept in git config, never in the store.
package struct Bridge {
  private static let section = "transit-bridge"
  private static let keys = ["forge", "url", "project", "confirmed", "id"]

  package let kind: ForgeKind
  /// `owner/name`.
  package let repository: String
  let endpoint: Endpoint
  /// Where new issues go.
  package let projectID: RecordID
  /// Whether someone has agreed to a sync that writes to the forge.
  package internal(set) var isConfirmed = false
  /// The forge's id for the repository, once it has been reached. Another can take its name.
  var repositoryID: Int?

  init(_ kind: ForgeKind, repository: String, url: String?, projectID: RecordID) throws(TransitError) {
    guard Self.isRepositoryName(repository, on: kind) else {
      let shown = repository.contains("@") ? "That" : repository.quoted
      throw .invalid("\(shown) does not name a repository. Expected OWNER/REPO, with the host in --url.")
    }
    guard let address = url ?? kind.usualURL else {
      throw .invalid("A bridge to \(kind.title) needs its address. Give it with --url https://HOST.")
    }
    self.kind = kind
    self.repository = repository
    self.projectID = projectID
    endpoint = try Endpoint(parsing: address)
  }

  package var url: String { endpoint.url }

  var apiURL: String {
    if kind == .github, endpoint.url == "https://github.com", let usual = kind.usualURL { return usual }
    return endpoint.path.hasSuffix(kind.apiPath) ? endpoint.url : endpoint.url + kind.apiPath
  }

  /// The host that people know it by.
  var site: String {
    kind == .github ? endpoint.authority.removingPrefix("api.") ?? endpoint.authority : endpoint.authority
  }
  var tokenVariables: [String] { kind.tokenVariables(for: site.pieces(separatedBy: ":")[0]) }

  static func isRepositoryName(_ text: String, on kind: ForgeKind) -> Bool {
    let parts = text.pieces(separatedBy: "/")
    let isPlain = text.utf8.allSatisfy { $0.isASCIIAlphanumeric || "/-._".utf8.contains($0) }
    return isPlain && (parts.count == 2 || (kind == .gitlab && parts.count > 2))
      && !parts.contains { ["", ".", ".."].contains($0) }
  }

  func mirrorFile(in layout: RepositoryLayout) -> String {
    let name = Fingerprint.of("\(apiURL) \(repository.lowercased())".bytes)
    return "\(layout.bridgeFolder)/\(String(name, width: 16, radix: 16)).json"
  }
}

// MARK: Git config

extension Bridge {
  static func names(in repository: Repository) throws -> [String] {
    try repository.config.subsections(of: section, setting: "forge")
  }

  init(named name: String, in repository: Repository) throws {
    let config = try repository.config
    func value(_ key: String) -> String { config[Self.key(key, of: name)] ?? "" }
    do throws(TransitError) {
      guard let projectID = RecordID(value("project")) else { throw .invalid("It names no project.") }
      try self.init(ForgeKind(parsing: value("forge")), repository: name, url: value("url"), projectID: projectID)
    } catch {
      throw TransitError.invalid(
        "The bridge to \(name.printable) in git config cannot be used. \(error.hint) Add it again, or run: "
          + "transit bridge remove \(name.printable.shellWord)")
    }
    isConfirmed = config.flag(Self.key("confirmed", of: name)) == true
    repositoryID = Int(value("id"))
  }

  /// The key `forge` goes last, since that is what makes a bridge exist.
  func save(in git: Repository) throws {
    try git.configure(Self.key("confirmed", of: repository), isConfirmed ? "true" : nil)
    try saveID(in: git)
    try git.configure(Self.key("url", of: repository), url)
    try git.configure(Self.key("project", of: repository), projectID.description)
    try git.configure(Self.key("forge", of: repository), kind.rawValue)
  }

  func saveID(in git: Repository) throws {
    try git.configure(Self.key("id", of: repository), repositoryID.map(String.init))
  }

  static func remove(named name: String, from git: Repository) throws {
    // A bridge that cannot be read has no mirror to find, and can still be removed.
    if let bridge = try? Bridge(named: name, in: git) { try Files.remove(bridge.mirrorFile(in: git.layout)) }
    for key in keys { try git.configure(Self.key(key, of: name), nil) }
  }

  private static func key(_ key: String, of name: String) -> String { "\(section).\(name).\(key)" }
}
