import TransitCore
import TransitGit
import TransitKit
import TransitSystem

/// Has clones take turns at writing to a forge, through the compare-and-swap of the counter branch.
final class ForgeTurn {
  /// How long the others wait for a clone that was killed. Half of it is far longer than any request may take.
  private static let leaseSeconds = 600

  /// The book as of the last contact, with this run's receipts.
  private(set) var book = BridgeBook()
  /// Whether a write may still be on its way to the forge, in which case the turn is left to lapse.
  var isInDoubt = false

  private let transactor: Transactor
  private let repository: String
  private let mirror: Mirror
  private let folder: String
  private let namesInFormat2: [String]
  private let journal: ReceiptJournal
  private var newReceipts: [RecordID: Receipt] = [:]
  /// Those that a killed run left in the journal.
  private var recoveredReceipts: [RecordID: Receipt]

  init(for reader: MirrorReader, transactor: Transactor) throws {
    let api = reader.api
    self.transactor = transactor
    (repository, mirror) = (api.name, reader.mirror)
    let id = try RecordID(derivedFrom: [api.kind.rawValue, "id", api.identity])
    folder = "\(Counter.bridgeFolder)/\(id)"
    namesInFormat2 = try [api.name, api.client.bridge.repository].map {
      try RecordID(derivedFrom: [api.kind.rawValue, $0.lowercased()]).description
    }
    let git = try transactor.context.store.git
    journal = ReceiptJournal(
      path: "\(git.layout.bridgeFolder)/\(id).receipts", waitsForDisk: try git.config.waitsForDisk)
    for name in namesInFormat2 { try journal.adopt("\(git.layout.bridgeFolder)/\(name).receipts") }
    recoveredReceipts = try journal.read()
  }

  private var store: StoreRepository { transactor.context.store }
  private var now: Timestamp { store.surroundings.now() }

  /// Reads the book, and brings in a shared board.
  func consult() throws { try exchange(handingIn: false) { _ in } }

  /// Gives the other clones the receipts so far.
  func handIn() throws {
    if !newReceipts.isEmpty || !recoveredReceipts.isEmpty { try exchange { _ in } }
  }

  /// Waits for the turn, and notes the account that is about to write.
  func takeTurn(as account: String) throws {
    let clone = try cloneName()
    let deadline = try Waiting.uptime + store.settings.timeout * 4
    while true {
      try exchange { [self] book in
        // This clone's lock is held, so a turn in its name is that of a command that has died.
        guard book.turn.map({ $0.clone == clone || $0.expires < now }) ?? true else { return }
        book.turn = BridgeBook.Turn(clone: clone, expires: now.adding(seconds: Self.leaseSeconds))
        book.accounts.logins.insert(account)
      }
      guard let turn = book.turn, turn.clone != clone else { return }
      guard Waiting.uptime < deadline else {
        throw TransitError(
          .repositoryBusy,
          "Another clone is writing to \(repository), so nothing was sent. Try again when it has finished. "
            + "If it was stopped, its turn lapses at \(turn.expires).")
      }
      try Waiting.sleep(.milliseconds(Int.random(in: 200...800)))
    }
  }

  /// Makes sure that the turn will outlast the next request.
  func keepTurn() throws {
    guard let held = book.turn, held.expires < now.adding(seconds: Self.leaseSeconds / 2) else { return }
    let renewed = BridgeBook.Turn(clone: held.clone, expires: now.adding(seconds: Self.leaseSeconds))
    try exchange { if $0.turn == held { $0.turn = renewed } }
    guard book.turn == renewed else {
      throw TransitError(.repositoryBusy, "Another clone has taken over writing to \(repository). Run this again.")
    }
  }

  /// Hands in the receipts and the turn.
  func endTurn() throws {
    let clone = try cloneName()
    try exchange { [isInDoubt] in if $0.turn?.clone == clone, !isInDoubt { $0.turn = nil } }
  }

  func receipt(of task: RecordID, for issue: ForgeIssue) -> Receipt {
    book.receipts[task].flatMap { $0.isFor(issue) ? $0 : nil } ?? Receipt(for: issue)
  }

  /// Keeps a receipt for the next contact.
  func note(_ receipt: Receipt, of task: RecordID) {
    newReceipts[task] = receipt
    book.receipts[task] = receipt
  }

  /// Makes the receipts so far outlast a kill.
  func secureReceipts() throws { try journal.write(newReceipts) }

  private func exchange(handingIn: Bool = true, _ change: @escaping (inout BridgeBook) -> Void) throws {
    var outcome = book
    let board = store.kind.ownBranch?.name
    let fetchedBoard = try FetchedBoard(of: transactor.writer)
    let companion: (Transport) -> String? = { _ in board }
    let counterEdit = CounterEdit(insisting: true, companion: companion) { [self] tip in
      try fetchedBoard?.take()
      let objects = try store.objects
      let item = try objects.item(at: folder, in: objects.root(of: tip))
      let stored = try BridgeBook(in: item.flatMap { $0.isFolder ? $0.id : nil }, objects: objects)
      outcome = item == nil ? try bookOfFormat2(under: tip) : stored
      for (task, receipt) in recoveredReceipts { outcome.receipts[task, default: receipt].add(recovered: receipt) }
      outcome.receipts.merge(newReceipts) { $1 }
      change(&outcome)
      guard handingIn else { return [:] }
      return try edits(writing: outcome.files(changedSince: stored))
    }
    do {
      try transactor.allocator.exchange(counterEdit, joining: WorkingFiles(store.location))
    } catch let obstacle as NumberingObstacle {
      throw TransitError(
        .syncFailed,
        advising: "Clones take turns at the forge through the \(Counter.branch) branch, which cannot be used: "
          + "\(obstacle.reason) When a plain sync works, run this again.")
    }
    book = outcome
    guard handingIn else { return }
    newReceipts = [:]
    recoveredReceipts = [:]
    try journal.remove()
  }

  /// Format 2 has a folder for each name that the repository has had. Its receipts show whose a folder is.
  private func bookOfFormat2(under tip: ObjectID?) throws -> BridgeBook {
    let objects = try store.objects
    var joined = BridgeBook()
    for (name, item) in try objects.tree(objects.tree(objects.root(of: tip)).folder(Counter.bridgeFolder)).items
    where item.isFolder {
      let book = try BridgeBook(in: item.id, objects: objects)
      let isOwn = book.receipts.values.contains { receipt in mirror.issues[receipt.number].map(receipt.isFor) ?? false }
      guard isOwn || namesInFormat2.contains(String(bytes: name)) else { continue }
      joined.accounts.logins.formUnion(book.accounts.logins)
      for (task, receipt) in book.receipts { joined.receipts[task, default: receipt].add(recovered: receipt) }
    }
    return joined
  }

  private func edits(writing files: [String: JSON]) throws -> [String: Tree.Item?] {
    var edits: [String: Tree.Item?] = [:]
    for (name, json) in files {
      let blob = json == .null ? nil : try store.objects.write(.blob, json.line(.block(depth: 0)))
      edits["\(folder)/\(name)"] = .some(blob.map(Tree.Item.file))
    }
    return edits
  }

  /// A name that says nothing about the machine. The inode makes a copy of a clone another clone.
  private func cloneName() throws -> String {
    let file = try store.git.layout.bridgeFolder + "/name"
    if !Files.exists(file) {
      try Files.replace(
        file, with: String(UInt64.random(in: .min ... .max)).bytes, via: file + ".new",
        durably: store.git.config.waitsForDisk)
    }
    let name = Fingerprint.of(try Files.read(file) ?? [], seed: Files.status(file)?.inode ?? 0)
    return String(name, width: 16, radix: 16)
  }
}
