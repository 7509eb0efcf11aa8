// DD-LOTOS, loose enough for listings as they are printed. readings.ts settles what the grammar leaves open.
// @include ../properties/expression.rules.peggy

{
  const here = () => at(location());
  const pair = (kind) => (left, right) => ({ kind, operands: [left, right], at: left.at });
}

// @start
Specification
  = _ "specification"i _ head:Head _ ":=" _ declarations:(@Declaration _ ";"? _)* "behavio"i "u"i? "r"i _ localities:Locality|1.., _ "|" _| _ ";"? _
    processes:("where"i _ @(@Process _)*)? "endspec"i _ {
      return { ...head, declarations: declarations.flat(), localities, processes: processes ?? [] };
    }

Head
  = name:Id gates:(_ @Gates)? parameters:(_ "(" _ @Id|.., _ "," _| _ ")")? {
      return { name, gates: gates ?? [], parameters: parameters ?? [], at: here() };
    }

Gates = "[" _ @Ids _ "]"
Ids = Id|1.., _ "," _|

Declaration
  = "duration"i Gap name:Id _ "=" _ span:Span { return { kind: "duration", name, span, at: here() }; }
  / kind:("clock"i / "event"i / "unit"i) Gap names:Ids { return names.map((name) => ({ kind: kind.toLowerCase(), name, at: here() })); }
  / kind:("channel"i / "flow"i) Gap channels:(@Id @(_ "=" _ @Integer)?)|1.., _ "," _| {
      return channels.map(([name, initial]) => ({ kind: kind.toLowerCase(), name, initial: initial ?? 0, at: here() }));
    }
  / "var"i Gap name:Id _ ":" _ values:Values { return { kind: "var", name, values, at: here() }; }
  / "assume"i Gap choices:Assumption|1.., _ "," _| { return Object.assign({ kind: "assume" }, ...choices); }

Assumption
  = word:("eager"i / "lazy"i) { return { urgency: word.toLowerCase() }; }
  / word:("open"i / "closed"i) { return { environment: word.toLowerCase() }; }
  / "ends"i Gap word:("rest"i / "deadlock"i) { return { ends: word.toLowerCase() }; }

Values
  = "{" _ @Term|1.., _ "," _| _ "}"
  / least:Integer _ ".." _ most:Integer {
      if (most < least || most - least >= 1000) error("a range holds from 1 to 1,000 values");
      return Array.from({ length: most - least + 1 }, (_, index) => ({ kind: "literal", type: "int", value: least + index }));
    }

Span
  = least:Time most:(_ ".." _ most:Time? { return most ?? Infinity; })? {
      return (most ?? least) < least ? error("the range is empty") : { least, most: most ?? least };
    }

Locality = name:Id _ "(" _ behaviour:Behaviour _ ")" { return { name, behaviour }; }
Process = "process"i Gap head:Head _ ":=" _ body:Behaviour _ "endproc"i { return { ...head, body }; }

Behaviour
  = "hide"i Gap gates:Ids _ "in"i !IdentifierPart _ body:Behaviour { return { kind: "hide", gates, operands: [body], at: here() }; }
  / operands:Disabling|1.., _ ">>" _| { return operands.reduceRight((right, left) => pair("enable")(left, right)); }

Disabling = operands:Parallel|1.., _ "[>" _| { return operands.reduce(pair("disable")); }

Parallel
  = head:Choice tail:(_ @Meeting _ @Choice)* {
      return tail.reduce((left, [gates, right]) => ({ ...pair("parallel")(left, right), gates }), head);
    }

Meeting = "|||" { return []; } / "||" { return "all"; } / "|[" _ @Ids _ "]|"

Choice = operands:Prefix|1.., _ "[]" _| { return operands.length > 1 ? { kind: "choice", operands, at: here() } : operands[0]; }

Prefix
  = "[" _ test:Expression _ "]" _ ("->" / "→") _ operands:Prefix|1.., _ ">>" _| {
      if (operands.length > 1) options.note("a guard keeps the '>>' that follows it in its own branch", here());
      return { kind: "guard", test, operands: [operands.reduceRight((right, left) => pair("enable")(left, right))], at: here() };
    }
  / ("delay"i / "Δ") _ "(" _ time:Time _ ")" _ body:Prefix { return { kind: "delay", time, operands: [body], at: here() }; }
  / first:Atom rest:(_ ";" next:(_ @Prefix)? { return next ? [next] : []; })? (_ "," { options.note("a stray comma is ignored", here()); })? {
      return rest ? { kind: "then", operands: [first, ...rest], at: first.at } : first;
    }

Atom
  = "stop"i !IdentifierPart { return { kind: "stop", at: here() }; }
  / "exit"i !IdentifierPart limit:Limit? { return { kind: "exit", limit: limit ?? undefined, at: here() }; }
  / "(" _ @Behaviour _ ")"
  / !(Operation / Id _ [!?&@{]) name:Id gates:(_ @Gates)? operands:(_ "(" _ @Term|.., _ "," _| _ ")")? {
      return { kind: "call", name, gates: gates ?? undefined, operands: operands ?? undefined, at: here() };
    }
  / parts:Part|1.., _ "&" _| waited:(_ "@" _ @Id)? limit:Limit? test:(_ "[" _ @Expression _ "]")? {
      return { kind: "step", parts: parts.flat(), waited: waited ?? undefined, limit: limit ?? undefined, test: test ?? undefined, operands: [], at: here() };
    }

Part
  = Operation
  / name:Id _ "!" value:(_ @Term)? { return { kind: "send", name, value: value ?? undefined }; }
  / name:Id _ "?" variable:(_ @Id (_ ":" _ Id)?)? { return { kind: "receive", name, variable: variable ?? undefined }; }
  / name:Id { return { kind: "action", name }; }

Operation
  = kind:("reset"i / "clear"i) _ "(" _ names:Ids _ ")" { return names.map((name) => ({ kind: kind.toLowerCase(), name })); }
  / "copy"i _ "(" _ name:Id _ "," _ to:Id _ ")" { return { kind: "copy", name, to }; }
  / "after"i _ "(" _ span:Span name:(_ "," _ @Id)? _ ")" { return { kind: "after", span, name: name ?? undefined }; }

Limit = _ "{" _ @Time _ "}"

Term
  = value:Time { return { kind: "literal", type: "int", value, at: here() }; }
  / value:("true" / "false") !IdentifierPart { return { kind: "literal", type: "bool", value: Number(value === "true") }; }
  / name:Quoted { return { kind: "label", name, at: here() }; }
  / name:Id { return { kind: "name", name, at: here() }; }

Time "a number" = digits:$([0-9]|1..15| ("." [0-9]+)?) { return Number(digits); }

Id "a name" = !Keyword @Identifier
Keyword = ("endproc"i / "endspec"i / "process"i / "where"i / "behavio"i "u"i? "r"i / "stop"i / "exit"i / "hide"i / "in"i) !IdentifierPart

Expression = Implication
WideNot = Not
Equals = "==" / "="
Operand = "(" _ @Expression _ ")" / !Word @Term

Gap = !IdentifierPart _
_ "white space" = ([ \t\n]+ / "(*" (!"*)" .)* "*)" / "//" [^\n]*)*
