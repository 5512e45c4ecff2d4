import TransitCore
import TransitGit
import TransitSystem

/// The places of a run. Making it checks all that would otherwise fail for every task.
struct RunSite {
  /// The working tree that the run was started in.
  let checkout: String
  /// Holds the worktrees. It is outside the git directory, which a sandbox makes read-only.
  let folder: String
  /// With its program as a shell would find it here, since the worktrees may lack that or change it.
  let command: [String]
  private let logs: String

  init(for options: RunOptions, in store: TaskStore) throws {
    guard !store.isSandboxed else { throw TransitError.sandboxed("start a run") }
    guard try !store.isKeptByJujutsu else {
      throw TransitError(
        .preconditionFailed, "A run works in git's worktrees, which jj does not follow. Start it in a plain clone.")
    }
    guard try store.withParts({ try $0.code.git.head() }) != nil else {
      throw TransitError(
        .preconditionFailed, "The branch has no commit yet, so no worktree can be made from it. Make one first.")
    }
    let here = Files.realPath(".") ?? "/"
    let name = options.command.first ?? ""
    guard let program = Host.findProgram(name, variables: store.options.environment)?.resolved(against: here),
      access(program, X_OK) == 0, Files.status(program, followingLinks: true)?.kind == .file
    else {
      throw TransitError.invalid(
        "\(name.quoted) is not a program that can be run. Give its path, or make it executable.")
    }
    command = [program] + options.command.dropFirst()
    checkout = try store.codeRoot()
    logs = try store.runsFolder()
    try Files.createFolder(logs)
    let wanted = options.folder?.resolved(against: here) ?? checkout + ".runs"
    guard (try? Files.createFolder(wanted)) != nil, access(wanted, W_OK) == 0, let real = Files.realPath(wanted) else {
      throw TransitError.invalid(
        "The worktrees cannot be made in \(wanted.printable). Name another folder with --worktrees.")
    }
    folder = real
  }

  func worktree(for task: TaskRecord) -> String { folder + "/" + Self.name(of: task) }

  func log(for task: TaskRecord, at time: Timestamp) -> String {
    "\(logs)/\(Self.name(of: task))-\(time.description.filter(\.isNumber)).log"
  }

  static func name(of id: RecordID, number: Int?, handle: String) -> String { number == nil ? id.short : handle }

  private static func name(of task: TaskRecord) -> String {
    name(of: task.id, number: task.number, handle: task.handle)
  }
}
