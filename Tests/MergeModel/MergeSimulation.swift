import TransitCore

/// Four branches of one task, which write and exchange it in every way that git can, with no repository.
///
/// It keeps a graph of commits, and calls the merge with the ancestor that git would. The oracle judges every commit.
package struct MergeSimulation {
  package enum Scenario: CaseIterable, Sendable {
    /// Every field holds one value, or is a set.
    case values
    /// The description has several lines, and most writes are to it.
    case text
    /// Two fields get far more writes than a stamp names.
    case pastBound
  }

  private struct Commit {
    let task: AnyRecord
    let file: [UInt8]
    let parents: [Int]
    /// With itself.
    let ancestors: Set<Int>
    let writes: Oracle.Writes
    /// The writes that a cherry-pick of it brings; nil unless it is one edit.
    var edit: Oracle.Writes?
  }

  package static let stepsPerRun = 100

  private static let clockSkews = [0, -3603, 906, -25]
  private static let lines = ["a", "b", "c", "d", "- [ ] x", "- [x] x", "- [ ] y", "- [x] y"]

  private let scenario: Scenario
  private var random: Seeded
  private var oracle = Oracle()
  private var commits: [Commit] = []
  private var tips = Array(repeating: 0, count: clockSkews.count)
  private var writeCounts: [String: Int] = [:]
  private var time = 1_000_000
  private var log: [String] = []
  private let id: String

  /// Runs one seed, and throws its steps if the oracle finds a fault. The seed chooses the scenario too.
  package static func run(seed: Int) throws {
    var simulation = try MergeSimulation(seed: seed)
    do {
      for _ in 0..<stepsPerRun { try simulation.step() }
    } catch {
      throw Failure(description: (simulation.log + ["Seed \(seed) failed: \(error)"]).joined(separator: "\n"))
    }
  }

  private init(seed: Int) throws {
    scenario = [.values, .text, .values, .text, .pastBound][seed % 5]
    random = Seeded(seed)
    var task = TaskRecord(
      id: random.id(), name: "one", type: .feature, projectID: random.id(), creationDate: Timestamp(seconds: 2_000_000))
    id = task.id.description
    var start = TaskFile.start
    if random.below(2) == 0 { start["label p"] = "yes" }
    task.values[.labels] = FieldValue(start["label p"] == nil ? [] : ["p"])
    var writes = Oracle.Writes()
    for (field, _) in TaskFile.choices where scenario != .text || field != "description" {
      oracle.record(start[field], in: Oracle.Cell(task: id, field: field), at: nil, on: &writes)
    }
    if scenario == .text {
      let lines = Array(Self.lines.shuffled(using: &random).prefix(random.below(6)))
      task.values[.description] = FieldValue(lines.joined(separator: "\n"))
      oracle.record(lines: lines, over: [], of: id, settles: true, on: &writes)
    }
    _ = try commit(.task(task), on: [], holding: writes)
  }

  private mutating func step() throws {
    time += 10
    let branch = random.below(tips.count)
    let ours = tips[branch]
    let theirs = random.below(4) == 0 ? random.below(commits.count) : tips[random.below(tips.count)]
    let both = commits[ours].writes.union(commits[theirs].writes)
    let way = random.pick(["edit", "edit", "edit", "edit", "edit", "merge", "rebase", "squash", "join", "pick"])
    log.append("\(commits.count): branch \(branch) at \(ours): \(way) \(way == "edit" ? "" : "\(theirs)")")
    switch way {
    case "edit": tips[branch] = try edit(ours, at: time + Self.clockSkews[branch])
    case "merge": tips[branch] = try commit(merged(ours, theirs), on: [ours, theirs], holding: both)
    case "squash": tips[branch] = try commit(merged(ours, theirs), on: [ours], holding: both)
    case "join":
      tips[branch] = try commit(merge(base: nil, commits[ours].task, commits[theirs].task), on: [ours], holding: both)
    case "rebase": tips[branch] = try rebase(ours, onto: theirs)
    default:
      guard let picked = commits.indices.filter({ commits[$0].edit != nil }).suffix(12).randomElement(using: &random)
      else { return }
      log.append("  of \(picked)")
      let writes = commits[ours].writes.union(commits[picked].edit ?? [])
      tips[branch] = try commit(applying(picked, to: commits[ours].task), on: [ours], holding: writes)
    }
  }

  private mutating func edit(_ parent: Int, at clock: Int) throws -> Int {
    guard let old = commits[parent].task.task else { return parent }
    let file = try read(commits[parent].file)
    let fields = TaskFile.choices.filter { scenario != .pastBound || ["priority", "label p"].contains($0.field) }
    var (field, values) = random.pick(fields)
    if scenario == .text, random.below(3) > 0 { field = "description" }
    // A text may lose no line however many writes it has.
    let isText = scenario == .text && field == "description"
    let counter = field.hasPrefix("label ") ? "labels" : field
    guard scenario == .pastBound || isText || writeCounts[counter, default: 0] < 16 else { return parent }
    writeCounts[counter, default: 0] += 1

    var writes = commits[parent].writes
    var change = TaskEdit()
    if isText {
      change = textEdit(of: old)
    } else {
      // To write the value that a field has is a write only if that settles something.
      let settles = file.superseded[field] != nil && file.values[field] != nil
      values = values.filter { settles || $0 != file.values[field] }
      let value = random.pick(values)
      log.append("  \(field) = \(value ?? "empty")")
      change = TaskFile.edit(setting: field, to: value)
      oracle.record(value, in: Oracle.Cell(task: id, field: field), at: clock, on: &writes)
    }
    var new = old
    let now = Timestamp(seconds: Int64(clock))
    try change.applyValues(to: &new, at: now, today: CalendarDay(inUTC: now))
    if isText {
      let lines = [new, old].map { ($0.description?.lines ?? []).filter { !$0.isEmpty } }
      log.append("  \(lines[1]) -> \(lines[0])")
      oracle.record(lines: lines[0], over: lines[1], of: id, settles: change.description != nil, on: &writes)
    }

    let moment = WriteMoment(time: now, nonce: random.next())
    // Now and then the same change is made in an editor, and stamped when it is committed.
    let isByHand = random.below(6) == 0 && new.values != old.values && (!isText || change.description != nil)
    if isByHand { log.append("  by hand") }
    new =
      try isByHand
      ? byHand(new, from: old).stampingHandEdits(since: old, at: moment) : new.stamped(since: old, at: moment)
    let made = try commit(.task(new), on: [parent], holding: writes)
    commits[made].edit = oracle.picked(writes.subtracting(commits[parent].writes), madeOn: commits[parent].writes)
    return made
  }

  /// What a file reads as whose values have been changed, and nothing else.
  private func byHand(_ new: TaskRecord, from old: TaskRecord) throws -> TaskRecord {
    var stored = old.storedInFile
    for member in new.stored.members where member.key != "superseded" && member.key != "metadata" {
      stored[member.key] = member.value
    }
    stored[.metadata("k")] = new.stored[.metadata("k")]
    return try TaskRecord(stored: stored)
  }

  private mutating func textEdit(of task: TaskRecord) -> TaskEdit {
    var edit = TaskEdit()
    var lines = task.description?.lines ?? []
    let unused = (Self.lines + ["new \(time)"]).filter { !lines.contains($0) }
    switch random.below(12) {
    case 0..<3 where !task.checklist.isEmpty:
      let index = random.below(task.checklist.count)
      edit.ticks[index + 1] = !task.checklist[index].isDone
    case 0..<4: edit.addedItems = ["item \(time)"]
    case 4: edit.description = random.below(2) == 0 ? "" : (0..<14).map { "long \($0)" }.joined(separator: "\n")
    default:
      let start = random.below(lines.count + 1)
      lines.replaceSubrange(
        start..<min(lines.count, start + random.below(3)), with: random.below(4) == 0 ? [] : [random.pick(unused)])
      edit.description = lines.joined(separator: "\n")
    }
    return edit
  }

  /// A rebase leaves out merge commits. Only its result is judged, since nobody sees the steps.
  private mutating func rebase(_ ours: Int, onto theirs: Int) throws -> Int {
    var tip = theirs
    for picked in commits[ours].ancestors.subtracting(commits[theirs].ancestors).sorted()
    where commits[picked].parents.count == 1 {
      let task = try applying(picked, to: commits[tip].task)
      guard !task.isIdentical(to: commits[tip].task) else { continue }
      let brought = commits[picked].writes.subtracting(commits[commits[picked].parents[0]].writes)
      tip = try commit(task, on: [tip], holding: commits[tip].writes.union(brought), judging: false)
    }
    return try commit(commits[tip].task, on: [tip], holding: commits[ours].writes.union(commits[theirs].writes))
  }

  private mutating func applying(_ picked: Int, to task: AnyRecord) throws -> AnyRecord {
    try merge(base: commits[commits[picked].parents[0]].task, task, commits[picked].task)
  }

  private mutating func merged(_ ours: Int, _ theirs: Int) throws -> AnyRecord {
    try merge(
      base: ancestor(of: commits[ours].ancestors, commits[theirs].ancestors), commits[ours].task, commits[theirs].task)
  }

  /// Where there are several merge bases, git merges those first.
  private mutating func ancestor(of ours: Set<Int>, _ theirs: Set<Int>) throws -> AnyRecord {
    let common = ours.intersection(theirs)
    let bases = common.subtracting(common.flatMap { commits[$0].parents }).sorted()
    var (task, held) = (commits[bases[0]].task, commits[bases[0]].ancestors)
    for base in bases.dropFirst() {
      task = try merge(base: ancestor(of: held, commits[base].ancestors), task, commits[base].task)
      held.formUnion(commits[base].ancestors)
    }
    return task
  }

  /// Git asks Transit only if both sides have changed the file, and differently.
  private mutating func merge(base: AnyRecord?, _ ours: AnyRecord, _ theirs: AnyRecord) throws -> AnyRecord {
    if ours.isIdentical(to: theirs) || base?.isIdentical(to: theirs) == true { return ours }
    if base?.isIdentical(to: ours) == true { return theirs }
    let merged = try RecordMerge.merge(base: base, ours: ours, theirs: theirs)
    if random.below(4) == 0, try !RecordMerge.merge(base: base, ours: theirs, theirs: ours).isIdentical(to: merged) {
      throw Failure(description: "the merge depends on which side is ours")
    }
    return merged
  }

  private mutating func commit(
    _ task: AnyRecord, on parents: [Int], holding writes: Oracle.Writes, judging: Bool = true
  )
    throws -> Int
  {
    let file = task.record.file
    if judging {
      let faults = oracle.faults(in: [id: try read(file)], on: writes, isPastBound: scenario == .pastBound)
      guard faults.isEmpty else {
        throw Failure(description: faults.sorted().joined(separator: "; ") + "\n" + String(bytes: file))
      }
    }
    let ancestors = parents.reduce(into: Set([commits.count])) { $0.formUnion(commits[$1].ancestors) }
    commits.append(
      Commit(task: try AnyRecord(.task, file: file), file: file, parents: parents, ancestors: ancestors, writes: writes)
    )
    return commits.count - 1
  }

  private func read(_ file: [UInt8]) throws -> TaskFile { TaskFile(try JSON(parsing: file), byLine: scenario == .text) }
}
