import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

/// The `transit` command line.
package enum Program {
  package static let version = "2.0.0"

  /// Runs one command line and returns the exit status. This is the one place where errors become messages.
  ///
  /// - Parameter adjust: Changes the store's options, so that a test can fix the clock or inject a fault.
  package static func main(_ words: [String], adjust: (inout StoreOptions) -> Void = { _ in }) -> Int32 {
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    Interruption.install()
    Host.keepHeap()
    let flags = words.prefix { $0 != "--" }
    var console = Console(
      variables: Host.variables, isJSON: flags.contains("--json"), isPlain: flags.contains("--no-color"))
    do {
      var arguments = try Arguments(words)
      console.isJSON = arguments.has(.json) || (arguments.command.name == "intent" && !arguments.has(.help))
      if arguments.has(.fields) {
        console.isJSON = true
        console.fields = try FieldSelection(arguments.all(.fields))
      }
      console.pages = (arguments.command.pages || arguments.has(.help)) && !arguments.has(.noPager)
      let typed = Invocation(arguments, console: console, adjust: adjust)
      try arguments.replaceTask(named: ".") { try typed.store.taskOfCurrentBranch().id.description }
      let invocation = Invocation(arguments, console: console, adjust: adjust)
      if arguments.has(.help) {
        try console.printHelp(for: arguments)
      } else {
        try Workflow.keeping { try arguments.command.run(invocation) }
      }
      return 0
    } catch let error as UsageError {
      let help = ["transit", error.command, "--help"].compactMap { $0 }.joined(separator: " ")
      console.report(TransitError.invalid(Message(error.message)), advice: "For help, run: \(help)")
      return 2
    } catch let error as SystemError where error.code == EPIPE {
      return 0
    } catch let failure as QuietFailure {
      return failure.status
    } catch {
      console.report(TransitError(wrapping: error))
      return 1
    }
  }
}

/// Ends the program with a failure, when the result that was printed already says why.
struct QuietFailure: Error {
  var status: Int32 = 1
}
