import CTransitSystem

#if canImport(Glibc)
  @_exported import Glibc
#else
  @_exported import Darwin
#endif

/// A failed system call, with what was tried and on which path.
package struct SystemError: Error, CustomStringConvertible {
  package let action: String
  package let path: String
  package let code: Int32

  package init(_ action: String, _ path: String, code: Int32 = errno) {
    self.action = action
    self.path = path
    self.code = code
  }

  /// Whether the path, or a folder above it, does not exist.
  package var isMissing: Bool { code == ENOENT || code == ENOTDIR }

  package var cause: String { String(cString: strerror(code)) }

  package var description: String {
    let wayOut =
      switch code {
      case ENOSPC, EDQUOT: " Free some disk space and try again."
      case EACCES, EPERM, EROFS: " Check that you may read and write there, and try again."
      case ELOOP: " Transit does not follow symbolic links; replace the link with a real file or folder."
      default: ""
      }
    return "Cannot \(action) \(path): \(cause).\(wayOut)"
  }
}

/// Makes a system call, again if a signal interrupts it, and throws if it returns -1.
@discardableResult
package func systemCall<Result: FixedWidthInteger>(
  _ action: String, _ path: @autoclosure () -> String, _ call: () -> Result
) throws(SystemError) -> Result {
  while true {
    let result = call()
    if result != -1 { return result }
    let code = errno
    if code != EINTR { throw SystemError(action, path(), code: code) }
  }
}
