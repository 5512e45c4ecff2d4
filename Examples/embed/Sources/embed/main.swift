// Adds, queries and syncs tasks in the repository that the first argument names.
import TransitKit

let options = StoreOptions { $0.onNotice = { print("note: \($0)") } }
let store = try TaskStore.create(at: CommandLine.arguments.dropFirst().first ?? ".", options: options)
if try store.projects().isEmpty { try store.addProject("Website", description: "The public site") }

let task = try await store.perform { try $0.addTask("Fix login redirect", type: .bug, in: .named("Website")) }
try store.write {
  try $0.move(task.id, to: .inProgress)
  try $0.comment(on: task.id, "Started")
}
for bug in try store.tasks(matching: TaskQuery { $0.types = [.bug] }) {
  print(bug.handle, bug.status.rawValue, bug.name)
}

do {
  print("pushed", try await store.perform { try $0.sync() }.pushedCommits, "commits")
} catch let error as TransitError where error.code == .needsGit {
  print(error.hint)
}
