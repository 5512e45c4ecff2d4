import TransitSystem

extension Repository {
  /// What the user's credential helper holds for a URL; nil if it holds nothing. Nobody is prompted.
  package func savedLogin(scheme: String, host: String, path: String) throws -> (user: String, password: String)? {
    let silent = homeGit.setting(["GIT_ASKPASS": "", "SSH_ASKPASS": "", "GCM_INTERACTIVE": "never"])
    var process = silent.plainProcess(["credential", "fill"])
    process.silenceLimit = .seconds(30)
    process.isInterruptible = true
    let result = try process.run(input: Array("protocol=\(scheme)\nhost=\(host)\npath=\(path)\n\n".utf8))
    func value(of key: String) -> String? {
      let line = result.text.split(separator: "\n").first { $0.hasPrefix(key + "=") }
      return line.map { String($0.dropFirst(key.count + 1)) }
    }
    guard result.succeeded, let password = value(of: "password"), !password.isEmpty else { return nil }
    return (value(of: "username") ?? "", password)
  }
}
