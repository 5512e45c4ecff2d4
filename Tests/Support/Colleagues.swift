import TransitKit

/// Ann and Bob, each with a clone of one store that has the tasks one, two and three. Ann made those.
struct Colleagues {
  let sandbox: Sandbox
  let ann: Clone
  let bob: Clone

  init(_ kind: KindOfStore = .shared) throws {
    sandbox = try Sandbox()
    try sandbox.folder("").sh("git config --global user.name Ann && git config --global user.email ann@example.com")
    ann = try sandbox.started(kind, tasks: "one", "two", "three")
    bob = try sandbox.clone("b").quiet
    try bob.sh("git config user.name 'Bob Ray' && git config user.email bob@example.com && transit init")
  }

  /// Leaves both with all that either has.
  func exchange() throws { for clone in [ann, bob, ann] { try clone.sh("transit sync") } }
}

extension Clone {
  /// The id of a task's first comment.
  func firstCommentID(on number: Int) throws -> String {
    try json("show \(number)")["comments"].array?.first?["commentId"].string ?? "none"
  }
}
