/// The metadata in which an imported task says where it came from.
package enum ImportKeys {
  /// Comes before whatever a source has and no field holds.
  package static let prefix = "import."
  /// The raw value of its `ImportFormat`.
  package static let source = "import.source"
  /// Its id at the source.
  package static let id = "import.id"
  /// Its address at the source.
  package static let url = "import.url"
  /// Its title at the source, if that had to be changed to make a name.
  package static let title = "import.title"
}
