import TransitKit
import TransitTerminal

extension Command {
  static let config = Command(
    name: "config", summary: "Show or change the settings",
    details: "They live in git config, under \"transit.\". An empty value returns to the default.\n\n"
      + Setting.allCases.map { "\($0.rawValue): \($0.summary)." }.joined(separator: "\n"),
    operands: [
      Operand(name: "KEY", kind: .setting, count: 0...1), Operand(name: "VALUE", kind: .settingValue, count: 0...1),
    ],
    example: "config project Website"
  ) { call in
    let configuration = try RepositorySettings(at: call.namedFolder ?? ".", options: call.options)
    guard let name = call.operands.first else {
      let set = try configuration.values()
      let values = Setting.allCases.map { (setting: $0, value: set[$0]) }
      let rows = values.map { setting, value in
        [
          Line(setting.key), value.map { Line($0, .bold) } ?? Line(setting.defaultValue ?? "(not set)", .dim),
          Line(setting.summary, .dim),
        ]
      }
      return try call.console.print(
        json: .object(JSONObject(values.map { .init($0.key, JSON($1 ?? $0.defaultValue)) })), text: table(rows))
    }
    let setting = try Setting(parsing: name.removingPrefix("transit.") ?? name)
    if call.operands.count == 2 {
      if setting == .project, let project = call.operands[1].nonEmpty { _ = try call.store.project(.named(project)) }
      try configuration.set(setting, to: call.operands[1].nonEmpty)
    }
    let value = try configuration.value(of: setting) ?? setting.defaultValue
    let lines =
      call.operands.count == 2 ? ["\(setting.key) is now \(value?.quoted ?? "not set")."] : value.map { [$0] } ?? []
    try call.console.print(json: JSON(value), text: lines.map { Line($0) })
  }
}
