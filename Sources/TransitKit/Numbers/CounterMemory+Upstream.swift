import TransitCore
import TransitGit
import TransitSystem

extension CounterMemory {
  /// Asks an `upstream` remote that has not been fetched whether it has the counter. One that has none is asked once.
  ///
  /// A fork that copied every branch has a counter too, whose numbers the original goes on giving out.
  func findsCounterUpstream(insteadOf remote: String) throws -> Bool {
    let upstream = "upstream"
    guard remote != upstream, try store.settings.remote(preferring: upstream) == upstream else { return false }
    let askedFile = try store.git.layout.sharedFolder + "/upstream-asked"
    guard try Files.firstLine(of: askedFile) != mark(of: upstream) else { return false }
    do {
      if try counterRemote(upstream).fetch() != nil { return true }
    } catch let error as TransportError {
      let choice: Message = "If the numbers are not the original's, \(step: .configure, "remote", "NAME")"
      // A clone that has had its numbers from its own remote is not stopped by an original that is gone.
      guard try hasSeenCounter(at: remote) else {
        throw NumberingObstacle(reason: error.description.sentence, wayOut: "\(step: .sync) once it answers. \(choice)")
      }
      monitor.warnOnce("\(error.description.sentence) The numbers still come from \(remote). \(choice)")
      return false
    }
    try Files.write(mark(of: upstream).bytes, to: askedFile)
    return false
  }
}
