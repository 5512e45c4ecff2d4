import TransitKit

extension Claim {
  package func age(at now: Timestamp) -> Int { Int(max(0, now.milliseconds - since.milliseconds) / 1000) }

  package func json(at now: Timestamp) -> JSON {
    [
      "taskId": JSON(id), "displayId": JSON(number), "name": JSON(task?.name), "holder": .string(holder),
      "branch": JSON(branch), "repo": JSON(repository),
      "expires": JSON(expires), "confirmed": .bool(isConfirmed), "state": .string(state.rawValue), "since": JSON(since),
      "ageSeconds": JSON(age(at: now)), "branchGone": .bool(isBranchGone), "own": .bool(isOwn),
    ]
  }
}

extension Transaction {
  /// A task that this transaction has claimed, with its claim.
  package func json(ofClaimed id: RecordID) throws -> JSON {
    var object = try view.json(of: id).object ?? JSONObject()
    let claim = try claim(on: id)
    object["confirmed"] = .bool(claim?.isConfirmed == true)
    object["claim"] = try claim?.json(at: view.time) ?? .null
    object["context"] = try view.context(ofClaimOn: .id(id)).json
    return .object(object)
  }
}

extension ClaimContext {
  var json: JSON {
    let answers = answers.map { questions, answer -> JSON in
      [
        "question": JSON(questions.map(\.text).joined(separator: "\n\n").nonEmpty), "answer": .string(answer.text),
        "author": .string(answer.author),
      ]
    }
    return [
      "parent": parent.map { $0.summary.briefJSON.adding(["description": JSON($0.description)]) } ?? .null,
      "blockers": .array(blockers.map { $0.task.briefJSON.adding(["lastNote": JSON($0.lastNote?.text)]) }),
      "answers": .array(answers),
      "failures": .array(
        failures.map { ["reason": .string($0.text), "author": .string($0.author), "date": JSON($0.creationDate)] }),
    ]
  }
}
