import Testing
import TransitSystem

@Suite struct SystemTests {
  private func shell(_ script: String) -> Subprocess {
    Subprocess("/bin/sh", ["-c", script], variables: ["PATH": "/usr/bin:/bin"])
  }

  @Test func aProgramGetsMoreInputThanAPipeHolds() throws {
    let input = [UInt8](repeating: 65, count: 1 << 20)
    let result = try shell("cat; echo oops >&2; exit 3").run(input: input)
    #expect(result.output == input)
    #expect((result.status, result.errorText) == (3, "oops\n"))
  }

  @Test func aSilentProgramIsStopped() throws {
    var process = shell("sleep 600")
    process.silenceLimit = .milliseconds(50)
    #expect(try process.run().timedOut)
  }

  @Test func aLockHasOneHolderAtATime() throws {
    let path = String(try shell("mktemp").run().text.dropLast())
    let lock = try #require(try FileLock(path, patience: .zero))
    #expect(try lock.holding { try FileLock(path, patience: .zero) == nil })
    #expect(try FileLock(path, patience: .zero) != nil)
    try Files.remove(path)
  }

  @Test func textIsTranscodedHoweverLong() {
    let euros = [UInt8](repeating: 0x80, count: 100_000).utf8(from: "WINDOWS-1252")
    #expect(euros == Array(String(repeating: "€", count: 100_000).utf8))
    #expect([0x41, 0, 0x3D, 0xD8].utf8(from: "UTF-16LE") == [0x41])
    #expect([0, 0xDC, 0x41, 0].utf8(from: "UTF-16LE") == Array("\u{FFFD}A".utf8))
    #expect([0x81, 0xE9].utf8(from: "WINDOWS-1252") == Array("\u{81}é".utf8))
  }
}
