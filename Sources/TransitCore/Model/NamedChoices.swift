// Sets of choices that an app can list, and save by name. Later releases may add to each.

extension TaskOrder: RawRepresentable, CaseIterable, Codable {
  /// Every order of this release.
  public static var allCases: [TaskOrder] { Kind.allCases.map(TaskOrder.init) }

  /// Its name, such as `priority`.
  public var rawValue: String { kind.rawValue }

  /// The order with a name; nil if there is none.
  public init?(rawValue: String) {
    guard let kind = Kind(rawValue: rawValue) else { return nil }
    self.init(kind)
  }
}

extension ExportFormat: RawRepresentable, CaseIterable, Codable {
  /// Every format of this release.
  public static var allCases: [ExportFormat] { Kind.allCases.map(ExportFormat.init) }

  /// Its name, such as `csv`.
  public var rawValue: String { kind.rawValue }

  /// The format with a name; nil if there is none.
  public init?(rawValue: String) {
    guard let kind = Kind(rawValue: rawValue) else { return nil }
    self.init(kind)
  }
}
