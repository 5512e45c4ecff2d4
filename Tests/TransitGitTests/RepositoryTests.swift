import Testing
import TransitKit
import TransitSystem

@testable import TransitGit
@testable import TransitTestSupport

@Suite struct RepositoryTests {
  /// Each script makes the folder `b` from the remote, and names where in it to work.
  static let kinds: [String: (script: String, folder: String)] = [
    "linked worktree": (
      "git clone -q $URL c && git -C c switch -q --detach && git -C c worktree add -q ../b main", "b"
    ),
    "submodule": (
      "git init -q super && git -C super submodule -q add $URL b && git -C super/b switch -q main", "super/b"
    ),
    "subfolder": ("git clone -q $URL b && mkdir -p b/deep/er", "b/deep/er"),
    "spaces and accents": ("git clone -q $URL \"b é's 100%\"", "b é's 100%"),
    "shallow": ("git clone -q --depth 1 $URL b", "b"),
    "single branch": ("git clone -q --single-branch $URL b", "b"),
    "partial": ("git clone -q --filter=blob:none $URL b", "b"),
    "treeless": ("git clone -q --filter=tree:0 $URL b", "b"),
    "sparse": ("git clone -q --sparse $URL b && git -C b sparse-checkout add .transit", "b"),
    "sparse index": ("git clone -q $URL b && git -C b sparse-checkout set --sparse-index .transit", "b"),
    "split index": ("git clone -q -c core.splitIndex=true $URL b", "b"),
    "many files": ("git clone -q -c feature.manyFiles=true $URL b", "b"),
    "autocrlf": ("git clone -q -c core.autocrlf=true -c core.safecrlf=true $URL b", "b"),
    "shared": ("git clone -q -c core.sharedRepository=group $URL b", "b"),
    "packed": ("git clone -q $URL b && git -C b gc -q", "b"),
    "sha256": ("git clone -q $URL b", "b"),
  ]

  @Test(arguments: kinds.keys.sorted()) func addingMovingAndSyncingWork(kind: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(initOptions: kind == "sha256" ? "--object-format=sha256" : "")
    try a.sh(
      "mkdir src && echo x > src/x && git add src && git commit -qm src && git push -q && transit add one && transit sync"
    )
    try sandbox.remote.sh("git config uploadpack.allowFilter true")
    let (script, folder) = try #require(Self.kinds[kind])
    try sandbox.folder("").setting(["URL": "file://" + sandbox.remote.path]).sh(script)
    let b = try sandbox.folder(folder)
    try a.at(1).sh("transit edit 1 --name theirs && transit add two && transit sync")
    try b.at(2).sh(
      "transit add three && transit move 1 done && transit edit 1 --name ours && transit comment 3 hi && transit sync && transit check"
    )
    try a.at(3).sh("transit sync && transit edit 2 --name early && transit sync")
    try b.at(4).sh(
      "transit edit 2 --name late && git pull -q --no-rebase && transit sync && transit log && transit show 1")
    try a.store.sync()
    #expect(
      try a.tasks.map { "\($0.handle) \($0.name) \($0.status)" } == [
        "T-1 ours done", "T-2 late idea", "T-3 three idea",
      ])
    #expect(try b.tasks == a.tasks)
    #expect(try b.sh("git status --porcelain") == "")
    #expect(try b.sh("git ls-tree -r --full-tree --name-only HEAD src") == "src/x")
    try b.sh("git fsck --no-dangling")
  }

  @Test(arguments: ["", "git init -q --object-format=sha256 &&"]) func unbornAndDetachedHeadsWork(setUp: String) throws
  {
    let a = try Sandbox().folder("a")
    try a.sh(
      "\(setUp) transit init && transit init && transit project add Web -d x && transit add one && git switch -q --detach"
    )
    #expect(try a.attempt("transit done 1").errorText.contains("HEAD is detached"))
    #expect(try a.sh("git rev-list --count main; git rev-list --count HEAD") == "3\n4")
    try a.expectSound()
  }

  @Test func initSaysWhyARepositoryIsUnfit() throws {
    let sandbox = try Sandbox()
    _ = try sandbox.published()
    #expect(
      try sandbox.clone("sparse", options: "--sparse").json("init")["hint"].string?.contains(
        "git sparse-checkout add .transit") == true)
    let ignoring = try sandbox.folder("ignoring")
    try ignoring.sh("git init -q && echo '.t*' > .gitignore")
    #expect(try ignoring.json("init")["hint"].string?.contains(".gitignore:1") == true)
    #expect(!Files.exists(ignoring.path + "/.transit"))
    #expect(try sandbox.remote.json("init")["error"] == "NEEDS_GIT")
  }

  /// One contract for both implementations of objects and refs, with git as the judge.
  @Test(arguments: [true, false]) func objectStoresKeepTheContract(usesLibgit2: Bool) throws {
    let a = try Sandbox().repository()
    let git = GitCommand(directory: a.path, variables: a.variables)
    let store: any ObjectStore =
      usesLibgit2
      ? try Libgit2Store(gitDirectory: a.path + "/.git") : PlumbingStore(git: git, scratchFolder: a.path + "/.git/x")
    let head = try #require(try store.resolve("HEAD"))
    #expect(try head.description == a.head)
    #expect(try store.currentBranch() == "refs/heads/main")
    #expect(try store.resolve("refs/heads/none") == nil)

    let contents: [[UInt8]] = [[], [0, 10, 255], Array(repeating: 65, count: 300_000)]
    let blobs = try store.write(.blob, contents)
    #expect(try blobs.map { try store.read(.blob, $0) } == contents)
    #expect(try blobs[0].description == a.sh("git hash-object /dev/null"))
    #expect(throws: GitError.self) { try store.read(.tree, blobs[0]) }
    #expect(throws: GitError.self) { try store.read(.blob, ObjectID(bytes: Array(repeating: 7, count: 20))) }
    let edits: [String: Tree.Item?] = [
      "a.b": .file(blobs[1]), "a/é": .file(blobs[1]), "a0": .file(blobs[0]), "code.txt": nil, ".transit": nil,
    ]
    let tree = try store.writeTree(from: store.root(of: head), changing: edits)
    #expect(try a.sh("git -c core.quotePath=false ls-tree -r --name-only \(tree)") == "a.b\na/é\na0")

    let parent = try store.commit(head).parents[0]
    let who = try #require(Signature("A <a@example.com> 1 +0100"))
    #expect(#expect(throws: GitError.self) { try store.lock("refs/heads/main", at: parent) }?.kind == .locked)
    do {
      let lock = try store.lock("refs/heads/main", at: head)
      try lock.prepare(to: parent, by: who, reason: "dropped")
      #expect(try !a.attempt("git update-ref refs/heads/main \(parent)").succeeded)
      #expect(try a.head == head.description)
      withExtendedLifetime(lock) {}
    }
    #expect(try a.head == head.description)
    for (ref, old) in [("refs/heads/main", head), ("refs/transit/new", nil)] {
      let lock = try store.lock(ref, at: old)
      try lock.prepare(to: parent, by: who, reason: "moved")
      try lock.commit()
      #expect(try a.sh("git rev-parse \(ref)") == parent.description)
    }
    #expect(
      try a.sh("git reflog -1 --format=%gs HEAD; git fsck --strict --no-dangling; find .git -name '*.lock'") == "moved")
    try a.sh("git switch -qf --detach")
    #expect(try store.currentBranch() == nil)
  }
}
