import Testing
import TransitSystem

@testable import TransitGit

@Suite struct IndexChecksumTests {
  @Test(arguments: [0, 1, 55, 56, 63, 64, 65, 119, 120, 5000]) func theChecksumIsSHA1(length: Int) throws {
    var random = Seeded(length)
    let content = (0..<length).map { _ in UInt8(random.below(256)) }
    let sha1sum = Subprocess("sha1sum", [], variables: ["PATH": "/usr/bin:/bin"])
    let expected = try sha1sum.run(input: content).text.prefix(40)
    #expect(ObjectID(bytes: IndexChecksum(of: content).bytes).description == expected)
  }
}
