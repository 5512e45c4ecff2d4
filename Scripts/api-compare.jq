# Yields a line for each change from the symbol graphs $old to $new that can break a client.
#
# A symbol is known by its path and declaration, never by its module or mangled name, so it may move between modules.

def path_name: .pathComponents | join(".");

# The declaration without what a client cannot see: parameters' internal names and the names of our modules.
def spelling:
  [.declarationFragments[] | if .kind == "internalParam" then "<internal>" else .spelling end]
  | join("")
  | gsub(" ?<internal>"; "")
  | gsub("\\bTransit(Kit|Core)\\."; "");

# Spells a stored property as the computed one with the same accessors.
def with_accessors:
  if test("\\blet ") then sub("\\blet "; "var ") + " { get }"
  elif endswith("}") then .
  else . + " { get set }"
  end;

def where_clause:
  map("\(.lhs) \(if .kind == "sameType" then "==" else ":" end) \(.rhs)")
  | if . == [] then "" else " where " + (sort | join(", ")) end;

# The ids of the properties and subscripts in an API digest that a client cannot set.
def read_only_ids:
  def is_public_setter: .accessorKind == "set" and .isInternal != true;
  [.. | objects | select(has("accessors")) | select(any(.accessors[]; is_public_setter) | not) | .usr];

# The setter is kept apart from the declaration, since gaining one breaks nothing.
def symbol($read_only):
  " (nonmutating )?set(?= }$)" as $setter
  | (.kind.identifier | test("\\.(property|var)$")) as $is_property
  | (if $is_property then spelling | with_accessors else spelling end) as $text
  | {
      id: .identifier.precise,
      path: path_name,
      owner: (.pathComponents[:-1] | join(".")),
      is_case: (.kind.identifier == "swift.enum.case"),
      declaration: (($text | sub($setter; "")) + (.swiftExtension.constraints // [] | where_clause)),
      setter: (if .identifier.precise | IN($read_only[]) then null else [$text | match($setter).string][0] end)
    };

# The compiler lists these or not depending on where a type's other conformances are written.
def is_implicit: IN("Copyable", "Escapable", "BitwiseCopyable", "SendableMetatype");

# The name of a relationship's target, if it is another library's. Our public ones are among the symbols.
def foreign_target: .targetFallback // empty | select(startswith("Transit") | not) | sub("^\\w+\\."; "");

# `$paths` holds the path of each public symbol under its id.
def conformance($paths):
  select(.kind | IN("conformsTo", "inheritsFrom"))
  | ($paths[.target] // foreign_target) as $protocol
  | select($protocol | is_implicit | not)
  | {type: ($paths[.source] // .source), protocol: ($protocol + (.swiftConstraints // [] | where_clause))};

def api($digest):
  ($digest | read_only_ids) as $read_only
  | [.[].symbols[] | symbol($read_only)] as $symbols
  | ($symbols | map({key: .id, value: .path}) | from_entries) as $paths
  | [.[].relationships[]] as $relationships
  | [$relationships[] | select(.kind == "defaultImplementationOf") | .target] as $defaulted
  | {
      symbols: $symbols,
      conformances: [$relationships[] | conformance($paths)],
      requirements: ([$relationships[] | select(.kind == "requirementOf") | .source] - $defaulted)
    };

def symbols_at($path): [.symbols[] | select(.path == $path)];

def lost_symbols($before; $after):
  $before.symbols[] as $symbol
  | ($after | symbols_at($symbol.path)) as $overloads
  | ($overloads | map(select(.declaration == $symbol.declaration))) as $matches
  | if $overloads == [] then
      "\($symbol.path) is gone or no longer public"
    elif $matches == [] then
      "\($symbol.path) changed from `\($symbol.declaration)` to `\($overloads | map(.declaration) | join("` or `"))`"
    elif $symbol.setter != null and all($matches[]; .setter != $symbol.setter) then
      "\($symbol.path) lost its public setter"
    else
      empty
    end;

def lost_conformances($before; $after):
  ($before.conformances - $after.conformances)[] | "\(.type) no longer conforms to \(.protocol)";

# A client's switch has to cover every case, and a client's conforming type has to meet every requirement.
def new_obligations($before; $after):
  $after.symbols[] as $symbol
  | select($before | symbols_at($symbol.owner) != [])
  | select($before | symbols_at($symbol.path) == [])
  | if $symbol.is_case then "\($symbol.path) is a new case"
    elif $symbol.id | IN($after.requirements[]) then "\($symbol.path) is a new requirement without a default"
    else empty
    end;

($old | api($old_digest)) as $before
| ($new | api($new_digest)) as $after
| if $before.symbols == [] then error("the old symbol graphs hold no symbols") else . end
| [lost_symbols($before; $after), lost_conformances($before; $after), new_obligations($before; $after)]
| unique[]
