import CTransitSystem
import Synchronization
import TransitSystem

/// Carries what other threads have to say to the server's thread, and wakes it.
final class Mailbox: Sendable {
  enum Letter {
    case response(HTTPResponse, ticket: Int)
    case broadcast([UInt8], to: String?)
  }

  /// Readable while there are letters.
  let descriptor: Int32
  private let bell: Int32
  private let letters = Mutex<[Letter]>([])

  init() throws(SystemError) {
    var ends: [Int32] = [0, 0]
    try systemCall("make", "a pipe") { transit_pipe(&ends) }
    descriptor = ends[0]
    bell = ends[1]
  }

  deinit {
    close(descriptor)
    close(bell)
  }

  /// Adds bytes to the open streams of one listener, or to all.
  func broadcast(_ bytes: [UInt8], to name: String? = nil) { post(.broadcast(bytes, to: name)) }

  /// The pipe holds one byte for as long as there are letters, so neither end ever waits.
  func post(_ letter: Letter) {
    letters.withLock { letters in
      if letters.isEmpty { _ = write(bell, "!", 1) }
      letters.append(letter)
    }
  }

  func take() -> [Letter] {
    letters.withLock { letters in
      var byte: UInt8 = 0
      if !letters.isEmpty { _ = read(descriptor, &byte, 1) }
      defer { letters = [] }
      return letters
    }
  }
}
