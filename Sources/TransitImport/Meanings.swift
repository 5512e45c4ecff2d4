import TransitCore

/// What other trackers' words, and people's, mean here.
enum Meanings {
  private static func table<Value>(_ groups: [(Value, String)]) -> [String: Value] {
    Dictionary(groups.flatMap { value, words in words.split(separator: " ").map { (String($0), value) } }) { first, _ in
      first
    }
  }

  private static let statuses = table([
    (
      TaskStatus.idea,
      "open new backlog triage todo pending draft deferred waiting recurring pinned blocked onhold icebox notstarted reopened no false"
    ),
    (.planning, "planned plan selectedfordevelopment upnext next"),
    (.spec, "specification design"),
    (.readyForImplementation, "ready readyfordevelopment readyfordev"),
    (.inProgress, "started doing active wip hooked indevelopment ongoing working"),
    (.readyForReview, "review inreview codereview needsreview"),
    (.done, "closed completed complete resolved finished fixed shipped released yes true x ✓ ✔"),
    (
      .abandoned,
      "canceled cancelled deleted wontdo wontfix notplanned duplicate rejected declined dropped archived invalid obsolete cannotreproduce"
    ),
  ])

  private static let types = table([
    (TaskType.bug, "defect incident fix error regression"),
    (.feature, "enhancement story userstory epic improvement newfeature featurerequest"),
    (.chore, "task subtask maintenance refactor cleanup techdebt"),
    (.research, "spike investigation question decision"), (.documentation, "docs doc"),
  ])

  private static let priorities = table([
    (Priority.high, "p0 p1 1 h highest urgent critical blocker"), (.medium, "p2 2 m med normal major"),
    (.low, "p3 p4 3 4 5 l lowest minor trivial"),
  ])

  /// A word without case, spaces or stray punctuation, and with full-width letters as plain ones.
  static func key(_ word: String) -> String {
    let narrow = word.unicodeScalars.map {
      (0xFF01...0xFF5E).contains($0.value) ? Unicode.Scalar(UInt8($0.value - 0xFEE0)) : $0
    }
    return String(String.UnicodeScalarView(narrow)).looseKey.filter { !"'’.!".contains($0) }
  }

  static func status(_ word: String) -> TaskStatus? { statuses[key(word)] ?? TaskStatus(loosely: key(word)) }
  static func type(_ word: String) -> TaskType? { types[key(word)] ?? TaskType(loosely: key(word)) }
  static func priority(_ word: String) -> Priority? { priorities[key(word)] ?? Priority(loosely: key(word)) }

  /// What a Jira status means. Its category decides; its name or resolution can only refine that.
  static func status(_ word: String?, inCategory category: String?, resolution: String?) -> TaskStatus? {
    let named = word.flatMap(status)
    let broad = category.flatMap(status) ?? named
    if broad == .done { return named == .abandoned || resolution.flatMap(status) == .abandoned ? .abandoned : .done }
    return broad == .inProgress && named == .readyForReview ? named : broad
  }
}
