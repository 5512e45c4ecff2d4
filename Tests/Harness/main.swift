// The command line with a fixed clock, a seed and a fault, each taken from the environment. Only tests run it.
import Synchronization
import TransitCLI
import TransitKit
import TransitSystem

let variables = Host.variables
let status = Program.main(Array(CommandLine.arguments.dropFirst())) { options in
  if let now = variables["HARNESS_NOW"].flatMap({ Timestamp($0) }) { options.now = { now } }
  if variables["HARNESS_BACKGROUND"] == "off" { options.backgroundProgram = nil }
  if let seed = variables["HARNESS_SEED"].flatMap({ UInt64($0) }) {
    let state = Mutex(Fingerprint(seed: seed))
    options.random = {
      state.withLock { state in
        for _ in 0..<3 { state.add(1) }
        return state.value
      }
    }
  }
  // "kill 3" dies at the third checkpoint; "interrupt" and "fail" likewise.
  if let (kind, step) = variables["HARNESS_FAULT"]?.cut(at: " "), let target = Int(step) {
    let passed = Mutex(0)
    options.checkpoint = { name in
      let count = passed.withLock { count in
        count += 1
        return count
      }
      guard count == target else { return }
      try Descriptor.errors.write("fault at \(name)\n".bytes)
      guard kind != "fail" else { throw SystemError("write", name, code: ENOSPC) }
      kill(getpid(), kind == "kill" ? SIGKILL : SIGINT)
    }
  }
}
exit(status)
