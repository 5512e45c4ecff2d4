import CTransitSystem

/// A started program. Dropping it closes its input and waits for it to end.
package final class RunningProcess {
  package let id: pid_t
  private let description: Subprocess
  /// Our ends of its input, output and errors; -1 once closed.
  private var streams: [Int32]
  private var result = Subprocess.Result()
  private var hasEnded = false

  init(_ id: pid_t, of description: Subprocess, streams: [Int32]) {
    self.id = id
    self.description = description
    self.streams = streams.isEmpty ? [-1, -1, -1] : streams
  }

  deinit {
    for index in streams.indices { closeStream(index) }
    reap(waiting: true)
  }

  /// Sends the rest of the input and waits for the end.
  package func finish(input: [UInt8] = []) throws -> Subprocess.Result {
    try pump(input[...], closingInput: true) { _ in false }
    reap(waiting: true)
    return result
  }

  /// Sends a request and returns the reply, or nil if the program ends first.
  ///
  /// - Parameter length: The length of the complete reply at the start of the output, or nil while it is incomplete.
  package func exchange(_ request: [UInt8], length: ([UInt8]) -> Int?) throws -> [UInt8]? {
    try pump(request[...], closingInput: false) { length($0) != nil }
    guard let count = length(result.output) else { return nil }
    defer { result.output.removeFirst(count) }
    return Array(result.output[..<count])
  }

  /// Nil while it runs.
  package var exitStatus: Int32? { reap(waiting: false) ? result.status : nil }

  /// Sends some input, and leaves the way open for more.
  package func send(input: [UInt8]) throws { try pump(input[...], closingInput: false) { _ in true } }

  package func closeInput() { closeStream(0) }

  /// Stops the program and, if it is detached, all that it started. It gets a moment to remove its lock files.
  package func stop(allowing grace: Duration = .milliseconds(200)) {
    guard !hasEnded else { return }
    let target = description.attachment == .detached ? -id : id
    kill(target, SIGTERM)
    let end = Waiting.uptime + grace
    while !reap(waiting: false), Waiting.uptime < end { usleep(2000) }
    if target < 0 || !hasEnded { kill(target, SIGKILL) }
    reap(waiting: true)
  }

  /// Stops what a detached program that has ended left running.
  package func stopLeftovers(allowing grace: Duration) {
    guard description.attachment == .detached, kill(-id, SIGTERM) == 0 else { return }
    let end = Waiting.uptime + grace
    while kill(-id, 0) == 0, Waiting.uptime < end { usleep(10_000) }
    kill(-id, SIGKILL)
  }

  private func pump(_ input: ArraySlice<UInt8>, closingInput: Bool, until isDone: ([UInt8]) -> Bool) throws {
    var unsent = input
    var lastHeard = Waiting.uptime
    while streams[1] >= 0 || streams[2] >= 0 {
      if unsent.isEmpty && closingInput { closeStream(0) }
      if unsent.isEmpty && isDone(result.output) { return }
      var polls = [
        pollfd(fd: unsent.isEmpty ? -1 : streams[0], events: Int16(POLLOUT), revents: 0),
        pollfd(fd: streams[1], events: Int16(POLLIN), revents: 0),
        pollfd(fd: streams[2], events: Int16(POLLIN), revents: 0),
      ]
      let ready = poll(&polls, 3, hasEnded ? 0 : 25)
      if polls[0].revents != 0 {
        unsent = send(unsent)
      }
      if polls[1].revents != 0, try !stream(1).readSome(into: &result.output) { closeStream(1) }
      if polls[2].revents != 0, try !stream(2).readSome(into: &result.errors) { closeStream(2) }
      if ready > 0 {
        lastHeard = Waiting.uptime
      } else if ready == 0 {
        // A daemon that the program left behind, such as an SSH master, may hold the pipes open for ever.
        if hasEnded { return }
        if reap(waiting: false) { continue }
      }
      if let limit = description.silenceLimit, Waiting.uptime - lastHeard > limit {
        result.timedOut = true
        return stop()
      }
      do {
        if description.isInterruptible { try Interruption.check() }
        // A program that serves many requests may still be needed for clearing up.
        if description.isDisposable, closingInput { try Interruption.checkSignal() }
      } catch {
        stop()
        throw error
      }
    }
  }

  /// Sends what the input will take now, and returns the rest. A program that has closed its input gets no more.
  private func send(_ bytes: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    let sent = bytes.withUnsafeBytes { transit_send(streams[0], $0.baseAddress, $0.count) }
    if sent >= 0 { return bytes.dropFirst(sent) }
    return errno == EAGAIN || errno == EINTR ? bytes : []
  }

  private func stream(_ index: Int) -> Descriptor { Descriptor(streams[index], name: description.program) }

  private func closeStream(_ index: Int) {
    if streams[index] >= 0 { close(streams[index]) }
    streams[index] = -1
  }

  @discardableResult
  private func reap(waiting: Bool) -> Bool {
    while !hasEnded {
      var status: Int32 = 0
      let found = waitpid(id, &status, waiting ? 0 : WNOHANG)
      if found == 0 { return false }
      if found < 0 && errno == EINTR { continue }
      result.status = found < 0 ? 127 : transit_exit_code(status)
      hasEnded = true
    }
    return true
  }
}
