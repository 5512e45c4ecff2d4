/// What the man page and the command reference both say, beside the command table.
enum ManualFacts {
  static let exitStatus =
    "0 on success, 1 on failure, 2 on wrong usage. Results go to standard output; warnings and progress to standard error."

  static let sharedOptions = [
    (title: "Options of every command", options: Option.global),
    (title: "Options of commands that write", options: Option.ofWrites),
  ]

  static let variables: [(name: String, meaning: String)] = [
    ("TRANSIT_DIR", "The store to use, unless -C names one"),
    ("TRANSIT_ACTOR", "Who comments or claims, unless --as says"),
    ("CI", "Unless it is empty, 0 or false, a write to a shared board is published before the command returns"),
    ("NO_COLOR", "Print no colour"),
    ("COLUMNS", "The width to print at"),
    ("BROWSER", "The program that serve --open runs"),
    ("GH_TOKEN, GITHUB_TOKEN, GITEA_TOKEN", "The token of a bridge"),
  ]
}
