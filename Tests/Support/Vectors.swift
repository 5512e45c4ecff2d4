import Testing
import TransitKit
import TransitSystem

/// The cases of one file of the specification's test vectors.
func vectors(_ name: String) throws -> [JSON] {
  try #require(JSON(parsing: Files.read("\(packageRoot)/specs/transit-v1/vectors/\(name).json") ?? []).array)
}
