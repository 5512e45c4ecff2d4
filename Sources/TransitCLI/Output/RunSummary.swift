import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

/// What a run has come to, by each task's last attempt.
struct RunSummary {
  private typealias Entry = (job: Run.Job, result: AttemptResult, attempts: Int)

  private let entries: [Entry]

  init(_ results: [(job: Run.Job, result: AttemptResult)]) {
    let attempts = Dictionary(grouping: results, by: \.job.task.id)
    entries = TaskOrder.number.sorted(attempts.values.compactMap { $0.last?.job.task }).compactMap { task in
      attempts[task.id].flatMap { all in all.last.map { ($0.job, $0.result, all.count) } }
    }
  }

  private var handedOver: [Entry] { entries.filter { $0.result.outcome == .handedOver } }
  private var failed: [Entry] { entries.filter { [.failed, .broken].contains($0.result.outcome) } }
  private var waiting: [Entry] { entries.filter(\.result.isWaiting) }
  private var released: [Entry] { entries.filter { [.released, .blocked, .lost].contains($0.result.outcome) } }

  var json: JSON {
    func list(_ entries: [Entry]) -> JSON {
      .array(
        entries.map { job, result, attempts in
          [
            "taskId": JSON(job.task.id), "displayId": JSON(job.task.number), "name": .string(job.task.name),
            "status": JSON(result.status),
            "attempts": JSON(attempts), "reason": JSON(result.reason), "branch": JSON(result.branch ?? job.branch),
            "worktree": JSON(job.keptWorktree), "log": .string(job.order.log),
          ]
        })
    }
    return [
      "handedOver": list(handedOver), "failed": list(failed), "waiting": list(waiting), "released": list(released),
    ]
  }

  var lines: [Line] {
    func section(_ title: String, _ entries: [Entry], _ detail: (Entry) -> String?) -> [Line] {
      let rows = entries.map {
        [Line($0.job.task.handle, .bold), Line($0.job.task.name).clipped(to: 40), Line(detail($0) ?? "", .dim)]
      }
      return rows.isEmpty ? [] : [Line(title, .bold)] + table(rows, indent: 2)
    }
    return section("Handed over", handedOver) { $0.result.branch ?? $0.job.branch }
      + section("Failed", failed, \.job.order.log)
      + section("Waiting for a person; to go on, run: transit answer TASK TEXT", waiting) {
        $0.result.reason?.shortened(to: 200)
      }
      + section("Uncommitted work, which was kept", entries.filter { $0.job.keptWorktree != nil }, \.job.keptWorktree)
      + [Line("\(handedOver.count) handed over, \(failed.count) failed, \(waiting.count) waiting for a person.")]
  }
}

extension Run.Job {
  fileprivate var keptWorktree: String? { Files.exists(order.worktree) ? order.worktree : nil }
}
