import TransitKit

/// The three ways in which tasks and code can stand to each other.
enum CodeLayout: CaseIterable, Sendable { case beside, shared, apart }

extension Sandbox {
  /// A clone of some code, with the tasks T-1 to T-3. `work FILE TEXT MESSAGE` adds a line to a file, and commits that.
  func codeBase(_ layout: CodeLayout) throws -> Clone {
    try folder("").script(
      "bin/work", #"mkdir -p "$(dirname "$1")" && echo "$2" >> "$1" && git add -- "$1" && git commit -qm "$3""#)
    let tasks = try started(layout == .shared ? .shared : .branch, tasks: "One", "Two", "Three")
    guard layout == .apart else { return tasks }
    let code = try folder("code").quiet
    try code.sh("git init -q && work code.txt code code && git config transit.dir ../a")
    try code.sh("git init -q --bare ../code.git && git remote add origin $HOME/code.git && git push -qu origin main")
    return code
  }
}

extension Clone {
  func verified(_ number: Int) throws -> String? { try json("show \(number)")["verified"].string }

  /// Gives the store a workflow whose review and done statuses require something.
  func require(_ requirement: String) throws {
    let statuses = [
      ("ready-for-implementation", "ready"), ("in-progress", "working"), ("review", "review"), ("done", "done"),
    ].map { name, category -> JSON in
      ["name": .string(name), "category": .string(category), "requires": JSON(name == category ? [requirement] : [])]
    }
    try write("../flow.json", JSON.object(["statuses": .array(statuses)]).compactText)
    try sh("transit workflow set ../flow.json")
  }
}
