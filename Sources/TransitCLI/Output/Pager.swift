import TransitGit
import TransitKit
import TransitSystem

/// The pager that git would use.
struct Pager {
  /// What a shell exits with if it cannot find or run a program.
  private static let notRun: [Int32] = [126, 127]

  let variables: [String: String]

  /// Shows text and waits for the reader. False if there is no pager that works.
  func show(_ bytes: [UInt8]) throws -> Bool {
    // Text that cannot be paged is still printed.
    guard let command = try? GitFolder(".", variables: variables).pager(),
      let folder = try? Files.createTemporaryFolder(prefix: (variables["TMPDIR"]?.nonEmpty ?? "/tmp") + "/transit-")
    else { return false }
    defer { try? Files.removeTree(folder) }
    guard (try? Files.write(bytes, to: folder + "/text")) != nil else { return false }
    let gitsDefaults = ["LESS": "FRX", "LV": "-c"]
    let process = Subprocess(
      "sh", ["-c", "exec <\"$0\"\n" + command, folder + "/text"],
      variables: variables.merging(gitsDefaults) { own, _ in own })
    return try !Self.notRun.contains(process.runInForeground().status)
  }
}
