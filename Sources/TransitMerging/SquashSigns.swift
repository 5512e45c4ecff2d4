import TransitGit
import TransitStorage

/// What a commit's message and authorship say about its being a squash of the commits up to another.
struct SquashSigns {
  /// It lists the other commit by id, as `git merge --squash` does.
  let namesCommit: Bool
  /// It reads as the squash of some pull request.
  let isAnnounced: Bool
  /// It has the other commit's author and another committer, as a forge's squash of that author's pull request has.
  let isMadeForAuthor: Bool
  /// It has another author and yet another committer, as a forge's squash of someone else's pull request has.
  let isMadeForStranger: Bool

  init(of carrier: Commit, squashing last: Commit, subject: String) {
    let isWrite = CommitMessage.isSubjectOfWrite(carrier.message.lines.first ?? "")
    let isMadeByAnother = carrier.author?.email != carrier.committer?.email
    // A forge may hide the author's address.
    let hasSameAuthor = carrier.author?.email == last.author?.email || carrier.author?.name == last.author?.name
    namesCommit = Self.commits(namedIn: carrier).contains(last.id)
    isAnnounced = !isWrite && CommitMessage.announcesSquash(carrier.message, of: subject)
    isMadeForAuthor = !isWrite && isMadeByAnother && hasSameAuthor
    isMadeForStranger = isMadeByAnother && !hasSameAuthor
  }

  static func commits(namedIn carrier: Commit) -> Set<ObjectID> {
    Set(carrier.message.lines.compactMap { $0.removingPrefix("commit ") }.compactMap { ObjectID($0) })
  }
}
