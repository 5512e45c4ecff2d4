package enum Key: Hashable, Sendable {
  case character(Character)
  /// Ctrl with a lower-case letter.
  case control(Character)
  case up, down, left, right, wordLeft, wordRight, home, end, pageUp, pageDown
  case enter, tab, backTab, backspace, delete, escape
}

package struct Mouse: Hashable, Sendable {
  package enum Kind: Sendable { case press, drag, release, wheelUp, wheelDown }

  package let kind: Kind
  /// Counted from 0.
  package let x: Int
  package let y: Int

  package init(_ kind: Kind, x: Int, y: Int) {
    self.kind = kind
    self.x = x
    self.y = y
  }
}

package enum InputEvent: Hashable, Sendable {
  case key(Key)
  case mouse(Mouse)
  case paste(String)
}
