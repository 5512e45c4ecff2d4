// Runs one group of parsers under libFuzzer. Scripts/fuzz builds it; the tests leave this file out.
// Usage: transit-fuzz --list, or FUZZED_PARSER=NAME transit-fuzz CORPUS [libFuzzer's options]
import TransitSystem

@_silgen_name("LLVMFuzzerRunDriver")
func runLibFuzzer(
  _ count: UnsafeMutablePointer<Int32>,
  _ arguments: UnsafeMutablePointer<UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>>,
  _ test: @convention(c) (UnsafeRawPointer?, Int) -> Int32
) -> Int32

enum Chosen {
  static let parser = FuzzedParser.all.first { $0.name == Host.variables["FUZZED_PARSER"] }
}

guard let parser = Chosen.parser, let corpus = CommandLine.arguments.dropFirst().first else {
  for parser in FuzzedParser.all { print(parser.name) }
  exit(CommandLine.arguments.contains("--list") ? 0 : 2)
}
try Files.createFolder(corpus)
for (index, sample) in try parser.samples().enumerated() { try Files.write(sample, to: "\(corpus)/sample-\(index)") }

var count = CommandLine.argc
var arguments = CommandLine.unsafeArgv
let status = runLibFuzzer(&count, &arguments) { start, size in
  do {
    try Chosen.parser?.check(Array(UnsafeRawBufferPointer(start: start, count: size)))
    return 0
  } catch {
    fatalError("\(error)")
  }
}
exit(status)
