import TransitCore
import TransitGit
import TransitSystem

/// Turns the errors of the layers below into a `TransitError`.
package func translatingErrors<Value>(_ body: () throws -> Value) throws -> Value {
  do {
    return try body()
  } catch let error as GitError {
    throw TransitError(error.kind == .locked ? .repositoryBusy : .gitFailed, error.description)
  } catch let error as SystemError {
    let isGitMissing = error.action == "run" && error.path == "git" && error.isMissing
    throw TransitError(
      .gitFailed, isGitMissing ? "Cannot find git. Install it, and put it on the PATH." : error.description)
  } catch let error as TransportError {
    throw TransitError(.syncFailed, error.description)
  } catch let problem as FileProblem {
    throw problem.error
  } catch is Interruption where Cancellation.isRequested {
    throw CancellationError()
  }
}
