import TransitSystem

func milliseconds(_ body: () throws -> Void) rethrows -> Double {
  let start = Waiting.uptime
  try body()
  return (Waiting.uptime - start) / .milliseconds(1)
}

/// A number to the nearest tenth or hundredth, or whole from 100 on.
func rounded(_ number: Double, toParts parts: Double) -> String {
  number >= 100 ? "\(Int(number.rounded()))" : "\((number * parts).rounded() / parts)"
}

/// Prints one row of the report: a figure beside the one that its target is a multiple of.
func report(
  _ what: String, _ value: Double, atMost factor: Double, times other: String, _ reference: Double, unit: String = "ms"
) {
  let verdict = value <= factor * reference ? "met" : "**missed**"
  let row = [
    what, "\(rounded(value, toParts: 10)) \(unit)", "\(other): \(rounded(reference, toParts: 10)) \(unit)",
    rounded(value / reference, toParts: 100), rounded(factor, toParts: 100), verdict,
  ]
  say("| " + row.joined(separator: " | ") + " |")
}

/// Prints a row whose target is a count.
func report(_ what: String, count: Int, atMost most: Int) {
  say("| \(what) | \(count) | | | \(most) | \(count <= most ? "met" : "**missed**") |")
}

/// Prints a row that has no target.
func figure(_ what: String, _ value: Double) { say("| \(what) | \(rounded(value, toParts: 10)) | | | | |") }

func section(_ title: String) { say("| **\(title)** | | | | | |") }

func say(_ line: String) { try? Descriptor.output.write((line + "\n").bytes) }
