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

  /// The page of the repository at a URL, without any password; nil for a folder.
  package static func webPage(of url: String) -> String? {
    let scheme = url.firstRange(of: "://").map {
      (name: url[..<$0.lowerBound].lowercased(), rest: String(url[$0.upperBound...]))
    }
    guard scheme?.name != "file", let (authority, folders) = scheme.map({ $0.rest.cut(at: "/") }) ?? url.cut(at: ":"),
      !authority.contains("/"), let place = authority.pieces(separatedBy: "@").last?.lowercased()
    else { return nil }
    let isWeb = scheme?.name.hasPrefix("http") == true
    // The port of SSH is not that of the pages, and two forges serve it under another name.
    let name = place.pieces(separatedBy: ":")[0]
    let host = isWeb ? place : ["ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"][name] ?? name
    let path = folders.prefix { $0 != "?" && $0 != "#" }.split(separator: "/").joined(separator: "/")
    guard !host.isEmpty, !path.isEmpty else { return nil }
    return "\(scheme?.name == "http" ? "http" : "https")://\(host)/\(path.removingSuffix(".git") ?? path)"
  }

  /// The last part of the path, in lower case; nil if that is no name.
  package var name: String? {
    let folders = path.cut(at: "?")?.before ?? path
    guard let last = folders.split(separator: "/").last, last != ".", last != ".." else { return nil }
    return String(last)
  }
}
