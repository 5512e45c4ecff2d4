import TransitKit
import TransitSystem

extension Fixture {
  /// Imports a sheet in which each task has a project and a milestone of its own, and returns the time.
  func importingProjects(_ count: Int) throws -> Double {
    let rows = (1...count).map { "Task \($0),Project \($0),Milestone \($0)\n" }
    try Files.write(("Title,Project,Milestone\n" + rows.joined()).bytes, to: folder + "/projects.csv")
    return try time("transit import ../projects.csv")
  }

  /// Has 50 MB that are no export refused.
  func refusals() throws {
    let size = 50_000_000
    for (start, unit) in [("[", "0,"), ("", ","), ("{\"a\":[", "0,")] {
      try Files.write((start + String(repeating: unit, count: size / unit.count)).bytes, to: folder + "/junk")
      let elapsed = try milliseconds { try sh("! /usr/bin/time -o ../memory -f %M transit import ../junk") }
      let memory = (Double(try sh("tail -1 ../memory")) ?? .infinity) / 1000
      report("Refusing 50 MB of `\(start)\(unit)\(unit)…`", elapsed, atMost: 1, times: "limit", 2000)
      report("Its peak memory", memory, atMost: 1, times: "limit", 200, unit: "MB")
    }
  }
}
