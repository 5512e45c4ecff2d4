import CTransitSystem

/// Facts about the running process and its machine.
package enum Host {
  /// Has the allocator keep some spare memory, which a short command would otherwise ask for again and again.
  package static func keepHeap() { transit_keep_heap() }

  package static var variables: [String: String] {
    var variables: [String: String] = [:]
    var cursor = transit_environment()
    while let entry = cursor?.pointee {
      if let equals = strchr(entry, Int32(UInt8(ascii: "="))) {
        let name = String(decoding: UnsafeRawBufferPointer(start: entry, count: equals - entry), as: UTF8.self)
        variables[name] = String(cString: equals + 1)
      }
      cursor = cursor?.successor()
    }
    return variables
  }

  /// A number that no other running thread of this process has.
  package static var threadID: Int { Int(bitPattern: pthread_self()) }

  package static var millisecondsSince1970: Int64 {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Int64(time.tv_sec) * 1000 + Int64(time.tv_nsec) / 1_000_000
  }

  /// Seconds east of UTC at an instant, in the local time zone.
  package static func zoneOffset(atSeconds seconds: Int64) -> Int {
    var time = time_t(seconds)
    var parts = tm()
    return localtime_r(&time, &parts) == nil ? 0 : parts.tm_gmtoff
  }

  /// The columns and rows of a terminal, or nil if the descriptor is not one.
  package static func windowSize(of descriptor: Descriptor) -> (columns: Int, rows: Int)? {
    var size = winsize()
    guard transit_window_size(descriptor.number, &size) == 0, size.ws_col > 0 else { return nil }
    return (Int(size.ws_col), Int(size.ws_row))
  }

  /// Whether a program is in the cache of a tool such as `npx` or `uvx`, which may be emptied and is on nobody's `PATH`.
  package static func isInPassingCache(_ program: String) -> Bool {
    program.split(separator: "/").contains { ["_npx", ".cache", "Caches"].contains($0) || $0.hasPrefix("archive-v") }
  }

  /// Finds a program as a shell would. Relative entries of `PATH` are skipped: the current folder may be untrusted.
  package static func findProgram(_ name: String, variables: [String: String]) -> String? {
    if name.contains("/") { return name }
    return (variables["PATH"] ?? "/usr/local/bin:/usr/bin:/bin").split(separator: ":").lazy
      .filter { $0.hasPrefix("/") }.map { "\($0)/\(name)" }
      .first { access($0, X_OK) == 0 && Files.status($0, followingLinks: true)?.kind == .file }
  }

  /// Runs `body` with the whole process in another folder, and leaves it at the root.
  package static func working<Value>(in folder: String, _ body: () throws -> Value) throws -> Value {
    try systemCall("enter", folder) { chdir(folder) }
    defer { _ = chdir("/") }
    return try body()
  }

  /// The absolute path of the running executable.
  package static func executable(variables: [String: String]) -> String? {
    Files.realPath("/proc/self/exe")
      ?? CommandLine.arguments.first.flatMap { findProgram($0, variables: variables) }.flatMap(Files.realPath)
  }

  /// The command lines of this process's ancestors, nearest first. Empty where there is no `/proc`.
  package static var ancestry: [[String]] {
    var commands: [[String]] = []
    var process = Int(getppid())
    while process > 1, commands.count < 32, let line = Files.firstLine(of: "/proc/\(process)/stat") {
      let arguments = (try? Files.read("/proc/\(process)/cmdline")) ?? []
      commands.append(arguments.split(separator: 0).map { String(decoding: $0, as: UTF8.self) })
      let fields = line.split(separator: ")").last?.split(separator: " ") ?? []
      process = fields.dropFirst().first.flatMap { Int($0) } ?? 0
    }
    return commands
  }
}
