import TransitKit

package struct CheckStore: StoreOperation {
  package static let signature = Signature(
    "check", "Validate the files.", takes: [Parameter("base", .string), Parameter("todos", .boolean)], effect: .reads,
    tool: .unlisted())

  private let base: String?
  private let withTodos: Bool

  package init(against base: String?, withTodos: Bool) {
    self.base = base
    self.withTodos = withTodos
  }

  package init(_ input: Input) { self.init(against: input.string("base"), withTodos: input["todos"] == true) }

  package func run(on store: TaskStore) throws -> CheckReport { try store.check(against: base, withTodos: withTodos) }

  package func json(of report: CheckReport, on store: TaskStore, for fields: FieldSelection?) -> JSON { report.json }
}

package struct DiagnoseClone: StoreOperation {
  package static let signature = Signature(
    "doctor", "Diagnose this clone, and with fix, repair it.", takes: [Parameter("fix", .boolean)], effect: .overwrites,
    usesNetwork: true, tool: .unlisted())

  private let fixes: Bool

  package init(fixing fixes: Bool) { self.fixes = fixes }

  package init(_ input: Input) { self.init(fixing: input["fix"] == true) }

  package func run(on store: TaskStore) throws -> [DoctorFinding] { try store.doctor(fixing: fixes) }

  package func json(of findings: [DoctorFinding], on store: TaskStore, for fields: FieldSelection?) -> JSON {
    let items = findings.map { finding -> JSON in
      [
        "problem": .string(finding.diagnosis.commandLineText), "remedy": .string(finding.treatment.commandLineText),
        "fixable": .bool(finding.isFixable), "fixed": .bool(finding.isFixed),
      ]
    }
    return ["ok": .bool(findings.allSatisfy(\.isFixed)), "findings": .array(items)]
  }
}

package struct UpgradeStore: StoreOperation {
  package static let signature = Signature(
    "upgrade", "Bring the store to the latest format.", takes: [Parameter("dryRun", .boolean)], effect: .overwrites,
    tool: .unlisted())

  private let isDryRun: Bool

  package init(isDryRun: Bool) { self.isDryRun = isDryRun }

  package init(_ input: Input) { self.init(isDryRun: input["dryRun"] == true) }

  package func run(on store: TaskStore) throws -> UpgradeReport { try store.upgrade(dryRun: isDryRun) }

  package func json(of report: UpgradeReport, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    [
      "from": JSON(report.formerFormat), "to": JSON(report.format), "changedFiles": JSON(report.changedFiles),
      "parents": JSON(report.parents), "milestones": JSON(report.milestones), "dueDates": JSON(report.dueDates),
      "parentsLeft": JSON(report.parentsLeft), "dueDatesLeft": JSON(report.dueDatesLeft),
      "keptValues": JSON(report.keptValues), "dryRun": .bool(isDryRun),
    ]
  }
}
