import TransitKit

extension Verification {
  var json: JSON {
    [
      "command": .string(command), "status": JSON(status), "actor": .string(actor), "date": JSON(date),
      "code": .string(code),
      "branch": JSON(branch),
    ]
  }
}

extension Todo {
  var json: JSON {
    [
      "path": .string(path), "line": JSON(line), "text": .string(text),
      "displayId": JSON(task?.number ?? Workflow.current.number(in: reference.description)),
      "status": JSON(task?.status.rawValue),
    ]
  }
}

extension HistoryEntry {
  /// For a commit of the code.
  var codeJSON: JSON {
    ["commit": .string(commit), "author": .string(author), "date": JSON(date), "subject": .string(subject)]
  }
}

extension TaskBackground {
  /// The keys that it adds to its task.
  package var fields: JSONObject {
    var fields: JSONObject = [
      "commits": .array(commits.map(\.codeJSON)), "files": JSON(files), "releases": JSON(releases),
      "pullRequests": JSON(pullRequests),
      "reverted": .bool(revert != nil), "todos": .array(todos.map(\.json)),
    ]
    fields["issueUrl"] = issueURL.map(JSON.string)
    return fields
  }
}
