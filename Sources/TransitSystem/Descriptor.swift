/// An open file, pipe or terminal. It does not close itself.
package struct Descriptor: Sendable {
  package let number: Int32
  package let name: String

  package init(_ number: Int32, name: String) {
    self.number = number
    self.name = name
  }

  package init(opening path: String, flags: Int32) throws(SystemError) {
    let action = flags & O_CREAT == 0 ? "open" : "create"
    self.init(try systemCall(action, path) { open(path, flags | O_CLOEXEC, 0o666) }, name: path)
  }

  package static let input = Descriptor(0, name: "standard input")
  package static let output = Descriptor(1, name: "standard output")
  package static let errors = Descriptor(2, name: "standard error")

  package var isTerminal: Bool { isatty(number) == 1 }

  package func status() throws(SystemError) -> FileStatus {
    var status = stat()
    try systemCall("examine", name) { fstat(number, &status) }
    return FileStatus(&status)
  }

  /// Whether a read would return at once, or comes to that within some time.
  package func isReadable(within time: Duration) -> Bool {
    var request = pollfd(fd: number, events: Int16(POLLIN), revents: 0)
    return poll(&request, 1, Int32(time / .milliseconds(1))) > 0
  }

  /// Appends what one `read` gives, and returns false at the end of input.
  package func readSome(into bytes: inout [UInt8], atMost count: Int = 65536) throws(SystemError) -> Bool {
    var failure: SystemError?
    let before = bytes.count
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: count) { buffer in
      do throws(SystemError) {
        let received = try systemCall("read", name) { read(number, buffer.baseAddress, count) }
        bytes.append(contentsOf: buffer[..<received])
      } catch {
        failure = error
      }
    }
    if let failure { throw failure }
    return bytes.count > before
  }

  /// Reads to the end, and fails with `EFBIG` as soon as there are more than `limit` bytes.
  package func readAll(limit: Int) throws(SystemError) -> [UInt8] {
    let status = try status()
    guard status.kind != .file || status.size <= limit else { throw SystemError("read", name, code: EFBIG) }
    var bytes: [UInt8] = []
    let step = status.kind == .file && status.size > 0 ? min(status.size + 1, 1 << 22) : 65536
    bytes.reserveCapacity(max(step, status.size))
    while try readSome(into: &bytes, atMost: step) {
      guard bytes.count <= limit else { throw SystemError("read", name, code: EFBIG) }
      if status.kind == .file && bytes.count == status.size { break }
    }
    return bytes
  }

  package func write(_ bytes: [UInt8]) throws(SystemError) {
    var offset = 0
    while offset < bytes.count {
      offset += try systemCall("write", name) {
        bytes[offset...].withUnsafeBytes { systemWrite(number, $0.baseAddress, $0.count) }
      }
    }
  }

  package func close() { _ = systemClose(number) }
}

private func systemWrite(_ descriptor: Int32, _ bytes: UnsafeRawPointer?, _ count: Int) -> Int {
  write(descriptor, bytes, count)
}

private func systemClose(_ descriptor: Int32) -> Int32 { close(descriptor) }
