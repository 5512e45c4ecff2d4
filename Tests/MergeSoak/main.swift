// The checks of the merge that need no repository, in a program that builds in seconds and can be optimised.
// Usage: transit-merge-soak OPERATIONS [FIRST-SEED]. It is run from the root of the package.
import TransitCore
import TransitMergeModel
import TransitSystem

let numbers = CommandLine.arguments.dropFirst().compactMap { Int($0) }
let operations = numbers.first ?? 10_000
let firstSeed = numbers.dropFirst().first ?? 1
let seeds = Array(firstSeed..<firstSeed + max(1, operations / MergeSimulation.stepsPerRun))
do {
  _ = try seeds.parallelMap(MergeSimulation.run)
  _ = try seeds.parallelMap(JoinLaws.check)
  let vectors = try MergeVectors.check(JSON(parsing: Files.read("specs/transit-v1/vectors/merges.json") ?? []))
  print(
    "\(vectors) vectors, and \(seeds.count * MergeSimulation.stepsPerRun) operations and \(seeds.count) joins from seed \(firstSeed): passed"
  )
} catch {
  print(error)
  exit(1)
}
