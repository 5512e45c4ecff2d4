import TransitGit
import TransitKit
import TransitSystem

/// Text that the user has edited in their own editor.
package struct EditedText {
  package let text: String
  /// The file, which stays until `discard()` so that nothing typed is lost if saving fails.
  package let path: String

  /// Saves the text, and discards the file only if that succeeds.
  package func using(_ save: (String) throws -> Void) throws {
    do { try save(text) } catch let error as TransitError {
      throw TransitError(error.code, advising: "\(error.message) What you wrote is kept in \(path).")
    }
    discard()
  }

  package func discard() { try? Files.removeTree(path.parentPath) }
}

extension TaskStore {
  /// Opens text in the editor that git would use, and waits for it.
  package func editInEditor(_ text: String, fileName: String) throws -> EditedText {
    try translatingErrors {
      guard let editor = try GitFolder(root, variables: options.environment).editor() else {
        throw TransitError.invalid("No editor is set. Set EDITOR, or git config core.editor.")
      }
      let folder = try Files.createTemporaryFolder(
        prefix: (options.environment["TMPDIR"]?.nonEmpty ?? "/tmp") + "/transit-")
      let path = folder + "/" + fileName
      try Files.write(text.bytes, to: path)
      let process = Subprocess("sh", ["-c", editor + " \"$@\"", editor, path], variables: options.environment)
      guard try process.runInForeground().succeeded else {
        throw TransitError.invalid(
          "The editor (\(editor.printable)) failed, so nothing was changed. Its file is \(path).")
      }
      return EditedText(
        text: String(bytes: TextEncoding.utf8(try Files.read(path, limit: Limits.fileBytes) ?? [])), path: path)
    }
  }
}
