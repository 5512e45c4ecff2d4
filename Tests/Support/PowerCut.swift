import TransitSystem

/// What a power cut could take, going by a trace of a command's system calls.
struct PowerCut {
  /// The files whose content has been written since they were last flushed.
  private(set) var contents: Set<String> = []
  /// The files that have got their name since their folder was last flushed.
  private(set) var names: Set<String> = []
  private(set) var flushCount = 0

  /// Runs a script, which may fail. Only the calls of its processes that succeed count.
  init(after script: String, in clone: Clone) throws {
    let calls =
      "write,pwrite64,writev,fsync,fdatasync,syncfs,rename,renameat,renameat2,link,linkat,unlink,unlinkat,chdir"
    _ = try clone.attempt("strace -fqzy -s64 -e signal=none -e trace=\(calls) -o ../trace sh -c \(script.shellWord)")
    var folders: [Substring: String] = [:]
    var lastWrites: [String: Substring] = [:]
    for line in try clone.read("../trace").lines {
      guard let (_, process, call, rest) = line.firstMatch(of: #/^(\d+) +(\w+)\((.*)/#)?.output else { continue }
      let opened = rest.firstMatch(of: #/^\w+<([^>]*)>/#).map { String($0.1) }
      // libgit2 writes a ref's lock again with the bytes that are on the disk already.
      if call == "write", let opened, opened.hasSuffix(".lock"), case let data = rest.drop(while: { $0 != "," }),
        lastWrites.updateValue(data, forKey: opened) == data, !contents.contains(opened)
      {
        continue
      }
      let paths = rest.matches(of: #/"([^"]+)"/#).map {
        String($0.1).resolved(against: opened ?? folders[process] ?? clone.path)
      }
      if call == "chdir" { folders[process] = paths.first } else { note(String(call), of: opened ?? "", naming: paths) }
    }
    contents = contents.filter { $0.hasPrefix(clone.path + "/") && Files.exists($0) }
    names = names.filter { $0.hasPrefix(clone.path + "/") && Files.exists($0) }
  }

  /// Empties each file whose content is not on the disk.
  func strike() throws {
    for path in contents {
      let written = Int(Files.status(path)?.modified ?? 0)
      let time = timespec(tv_sec: written / 1_000_000_000, tv_nsec: written % 1_000_000_000)
      try systemCall("empty", path) {
        chmod(path, 0o644) | truncate(path, 0) | utimensat(AT_FDCWD, path, [time, time], 0)
      }
    }
  }

  private mutating func note(_ call: String, of opened: String, naming paths: [String]) {
    if call.contains("write") {
      contents.insert(opened)
    } else if call.contains("sync") {
      flushCount += 1
      contents = contents.filter { call != "syncfs" && $0 != opened }
      names = names.filter { call != "syncfs" && $0.parentPath != opened }
    } else if paths.count == 2 {
      if contents.contains(paths[0]) { contents.insert(paths[1]) } else { contents.remove(paths[1]) }
      if call.hasPrefix("rename") { contents.remove(paths[0]) }
      names.insert(paths[1])
    } else {
      contents.subtract(paths)
    }
  }
}
