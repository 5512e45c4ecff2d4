/// A repository's URL without its scheme, user, port and `.git`, so that its SSH and HTTPS forms are equal.
package struct RepositoryAddress: Hashable {
  private let host: String
  private let path: String

  package init(_ url: String) {
    var rest = url.trimmed.lowercased()
    let scheme = rest.firstRange(of: "://")
    if let scheme { rest = String(rest[scheme.upperBound...]) }
    let isShortSSHForm = scheme == nil && rest.contains(":")
    let (authority, folders) = rest.cut(at: isShortSSHForm ? ":" : "/") ?? (rest, "")
    let hostAndPort = authority.cut(at: "@")?.after ?? authority
    let tidyPath = folders.split(separator: "/").joined(separator: "/")
    host = hostAndPort.cut(at: ":")?.before ?? hostAndPort
    path = tidyPath.removingSuffix(".git") ?? tidyPath
  }

  /// The last part of the path, in lower case; nil if that is no name.
  package var name: String? {
    let folders = path.cut(at: "?")?.before ?? path
    guard let last = folders.split(separator: "/").last, last != ".", last != ".." else { return nil }
    return String(last)
  }
}
