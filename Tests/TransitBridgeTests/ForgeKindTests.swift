import Testing

@testable import TransitBridge

@Suite struct ForgeKindTests {
  @Test(arguments: [("github.com", true), ("acme.ghe.com", true), ("github.acme.com", false), ("notgithub.com", false)])
  func githubsOwnTokenGoesOnlyToItsService(host: String, isService: Bool) {
    #expect(ForgeKind.github.tokenVariables(for: host).contains("GH_TOKEN") == isService)
  }

  @Test func noLineIsACommandToGitLab() {
    let text = "/close\n\\/close\n```\n/usr/bin\n```\na /b"
    #expect(GitLab.inert(text) == "\\/close\n\\\\/close\n```\n/usr/bin\n```\na /b")
    #expect(GitLab.plain(GitLab.inert(text)) == text)
  }
}
