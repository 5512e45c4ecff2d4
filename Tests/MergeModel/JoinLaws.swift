import TransitCore

/// Checks that the merge without an ancestor is commutative, associative and idempotent, in values and in stamps.
package enum JoinLaws {
  /// Three copies of a task, a project, a milestone or a sprint are edited and partly joined, and then joined in every order.
  package static func check(seed: Int) throws {
    var random = Seeded(seed)
    let date = Timestamp(seconds: 0)
    let day = CalendarDay(inUTC: date)
    let start: AnyRecord =
      switch seed % 5 {
      case 0: .project(Project(id: random.id(), name: "p", description: "", color: .neutral, creationDate: date))
      case 1: .milestone(Milestone(id: random.id(), projectID: random.id(), name: "m", creationDate: date))
      case 2: .sprint(Sprint(id: random.id(), name: "s", startDate: day, endDate: day, creationDate: date))
      default: .task(random.task())
      }
    var copies = [start, start, start]
    for _ in 0..<random.below(16) {
      let index = random.below(3)
      copies[index] =
        try random.below(4) == 0 ? join(copies[index], random.pick(copies)) : edited(copies[index], &random)
    }
    let (a, b, c) = (copies[0], copies[1], copies[2])
    let all = try join(join(a, b), c)
    let laws = [
      ("commutative", try join(a, b), try join(b, a)), ("associative", all, try join(a, join(b, c))),
      ("associative", all, try join(b, join(c, a))), ("idempotent", try join(a, a), a),
      ("idempotent", try join(all, b), all),
    ]
    for (law, left, right) in laws where !left.isIdentical(to: right) {
      let files = ([left, right] + copies).map { String(bytes: $0.record.file) }.joined()
      throw Failure(description: "Seed \(seed): the join is not \(law).\n" + files)
    }
  }

  private static func join(_ a: AnyRecord, _ b: AnyRecord) throws -> AnyRecord {
    try AnyRecord(a.kind, file: RecordMerge.merge(base: nil, ours: a, theirs: b).record.file)
  }

  private static func edited(_ old: AnyRecord, _ random: inout Seeded) throws -> AnyRecord {
    var new = old
    switch old {
    case .task(var task):
      random.change(&task)
      // A number is given out once, and is no field that people edit.
      (task.number, task.formerNumbers) = (old.task?.number, old.task?.formerNumbers ?? [])
      new = .task(task)
    case .project(var project):
      var edit = ProjectEdit()
      if random.below(2) == 0 {
        edit.name = random.pick(["p", "q"])
      } else {
        edit.gitRepo = random.pick(["", "r", "s"])
      }
      try edit.apply(to: &project)
      new = .project(project)
    case .milestone(var milestone):
      var edit = MilestoneEdit()
      if random.below(2) == 0 {
        edit.status = random.pick([.open, .done])
      } else {
        edit.description = random.pick(["", "a\nb"])
      }
      try edit.apply(to: &milestone)
      new = .milestone(milestone)
    case .sprint(var sprint):
      if random.below(2) == 0 {
        sprint.name = random.pick(["s", "t"])
      } else {
        sprint.endDate = sprint.startDate.adding(days: random.below(3))
      }
      new = .sprint(sprint)
    case .comment: break
    }
    let moment = WriteMoment(time: Timestamp(seconds: Int64(random.below(4))), nonce: random.next())
    return try AnyRecord(old.kind, file: new.stamped(since: old, at: moment).record.file)
  }
}
