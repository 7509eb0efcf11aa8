// The input format of the mist safety checker. Line breaks mean nothing.
{{
  const at = ({ start: { line, column } }) => ({ line, column });
}}

// @start
Spec
  = _ "vars" !Letter _ variables:Name*
    "rules" !Letter _ rules:Rule*
    "init" !Letter _ initial:Conjunction?
    "target" !Letter _ targets:Conjunction+
    ("invariants" !Letter _ Conjunction*)? {
      return { variables, rules, initial: initial ?? [], targets };
    }

Rule
  = guards:Guard|1.., Comma| "->" _ updates:Update|.., Comma| ";" _ {
      return { guards: guards.flat(), updates, at: at(location()) };
    }

Guard = "true" !Letter _ { return []; } / Constraint

// A missing comma ends a conjunction.
Conjunction = Constraint|1.., Comma|

Constraint = variable:Name range:Range { return { variable, least: range.least, most: range.most }; }

Range
  = ">=" _ least:Number { return { least, most: Infinity }; }
  / "=" _ count:Number { return { least: count, most: count }; }
  / "in" _ "[" _ least:Number Comma most:Number "]" _ { return { least, most }; }

Update = variable:Name "'" _ "=" _ sum:Sum { return { variable, sources: sum.sources, constant: sum.constant }; }

Sum
  = sources:Name|1.., "+" _| constant:Offset? { return { sources, constant: constant ?? 0 }; }
  / constant:Number { return { sources: [], constant }; }

Offset = "+" _ @Number / "-" _ count:Number { return 0 - count; }

Name "a variable" = !Keyword name:$([A-Za-z_] Letter*) _ { return { name, at: at(location()) }; }

Keyword = ("vars" / "rules" / "init" / "target" / "invariants" / "true" / "in") !Letter

Number = digits:Digits _ {
    if (Number(digits) > options.largest) error(`a number may be at most ${options.largest}`);
    return Number(digits);
  }

Digits "a number" = $[0-9]+

Letter = [A-Za-z0-9_]

Comma = "," _

_ "white space" = ([ \t\n\f\u00a0]+ / "#" [^\n]*)*
