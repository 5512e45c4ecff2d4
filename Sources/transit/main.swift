import TransitCLI
import TransitSystem

exit(Program.main(Array(CommandLine.arguments.dropFirst())))
