extension TaskField {
  /// All that is said about one field.
  package struct Entry: Sendable {
    /// Its name in files and in JSON.
    package let key: String
    package let kind: Kind
    /// Its name for people.
    package let title: String
    /// What a message calls one of its values.
    package let noun: String
    package let presence: Presence
    package let merge: MergeRule
    /// Whether lists need it, so that the cache and ``TaskSummary`` hold it.
    package let isListed: Bool
    package let editKeys: EditKeys?
    /// Nil for a field that has a command of its own.
    package let flag: Flag?

    init(
      _ key: String, _ kind: Kind, title: String, noun: String? = nil, presence: Presence = .optional,
      merge: MergeRule? = nil, isListed: Bool = true, editKeys: EditKeys? = nil, flag: Flag?
    ) {
      self.key = key
      self.kind = kind
      self.title = title
      self.noun = noun ?? title.lowercased()
      self.presence = presence
      self.merge = merge ?? kind.usualMerge
      self.isListed = isListed
      self.editKeys = editKeys
      self.flag = flag
    }
  }

  /// What a field holds. The kind decides how a value is checked, stored and shown.
  package enum Kind: Sendable {
    /// One trimmed line.
    case line
    /// Text of any number of lines.
    case prose
    /// One of the words that the workflow has for it.
    case word
    /// A number that is not negative.
    case number
    /// A set of lines.
    case lines
    case day
    case project
    case milestone
    case sprint
    /// Another task.
    case task
    /// A set of other tasks.
    case tasks
    /// A set of other tasks, each with a kind.
    case links
    /// Keys with texts.
    case pairs
    /// A place in the manual order.
    case rank

    /// Whether an edit adds and removes items, as opposed to replacing the value.
    package var hasItems: Bool {
      switch self {
      case .lines, .tasks, .links, .pairs: true
      case .line, .prose, .word, .number, .day, .project, .milestone, .sprint, .task, .rank: false
      }
    }

    /// The kind of record that a value names; nil if it names none.
    package var target: StorePath.Kind? {
      switch self {
      case .project: .project
      case .milestone: .milestone
      case .sprint: .sprint
      case .task, .tasks, .links: .task
      case .line, .prose, .word, .number, .day, .lines, .pairs, .rank: nil
      }
    }

    /// Whether a value names other records, so that only a store can check or show it.
    package var isReference: Bool { target != nil }

    fileprivate var usualMerge: MergeRule {
      switch self {
      case .prose: .byLine
      case .lines, .tasks, .links: .byItem
      case .line, .word, .number, .day, .project, .milestone, .sprint, .task, .pairs, .rank: .lastWrite
      }
    }
  }

  package enum Presence: Sendable, Equatable {
    /// It can be cleared.
    case optional
    /// A file without it has the workflow's usual word.
    case defaulted
    /// A file without it is damaged.
    case required
  }

  /// What becomes of two concurrent writes. Pairs merge key by key, each by the field's rule.
  package enum MergeRule: Sendable {
    case lastWrite
    case byLine
    /// Every addition that no removal has seen.
    case byItem
    /// The last write, with its dates.
    case status
  }

  /// The JSON keys that add and remove items of a set. Its own key replaces them all.
  package struct EditKeys: Sendable {
    package let add: String
    package let remove: String
  }

  /// The field on a command line.
  package struct Flag: Sendable {
    /// The flag that removes an item.
    package struct Removal: Sendable {
      package let name: String
      package let value: String?
      package let help: String

      init(_ name: String, value: String? = nil, help: String) {
        self.name = name
        self.value = value
        self.help = help
      }
    }

    package let name: String
    package let short: Character?
    /// What the help calls its value.
    package let value: String
    /// Nil lists the field's words.
    package let help: String?
    /// The help for the flag as a filter; nil if lists cannot be filtered by the field.
    package let filter: String?
    package let removal: Removal?

    package init(
      _ name: String, short: Character? = nil, value: String, help: String? = nil, filter: String? = nil,
      removal: Removal? = nil
    ) {
      self.name = name
      self.short = short
      self.value = value
      self.help = help
      self.filter = filter
      self.removal = removal
    }
  }
}
