import TransitKit

extension Clone {
  /// Adds tasks named t1, t2 and so on, in one commit.
  func addTasks(_ count: Int) throws {
    let first = try tasks.count + 1
    try store.write { for number in first..<first + count { try $0.addTask("t\(number)") } }
  }

  /// The numbers of the tasks that a command lists.
  func numbers(_ arguments: String) throws -> [Int] { try json(arguments).numbers }

  /// What a command that succeeds says on standard error.
  func warnings(_ arguments: String) throws -> String { try sh("transit \(arguments) 2>&1 >/dev/null") }

  /// The files that the last commit changed.
  var lastFiles: [String] { get throws { try sh("git diff --name-only HEAD^ HEAD").lines } }
}

extension JSON {
  /// The `displayId` of each task in an array.
  var numbers: [Int] { array?.compactMap { $0["displayId"].integer } ?? [] }
}
