// MultiQuaTEx, in the present dialect and that of 2013, which wraps expressions in braces.
// @include ./arithmetic.rules.peggy

// @start
File
  = _ items:(@(Query / Definition) _ (";" / !.) _)* {
      return { definitions: items.filter((item) => item.body), queries: items.filter((item) => item.means) };
    }

Definition = name:Name _ parameters:Parameters _ "=" _ body:Path { return { name, parameters, body, at: at(location()) }; }

Query = ("eval" End _)? query:(Parametric / Steady / Transient) { return { ...query, text: text(), at: at(location()) }; }

Transient = mean:Mean { return { method: "transient", means: [mean] }; }

Parametric
  = "parametric" _ "(" _ means:Means _ "," _ name:Name from:Bound step:Bound to:Bound _ ")" {
      return { method: "transient", means, sweep: { name, from, step, to } };
    }

Steady
  = method:("autoRD" / "autoBM" / "autoWarmup" / "warmup" { return "autoWarmup"; } / "steady") _ "(" _ means:Means _ ")" {
      return { method, means };
    }

Bound = _ "," _ sign:"-"? size:Number { return sign ? -size : size; }
Means = Mean|1.., _ "," _|
Mean = "E" _ "[" _ path:Path _ "]" { return { path, text: text().replace(/\s+/g, " ") }; }

// A call of a definition is parsed as a value, and told from a function later.
Path
  = "if" End _ test:Expression _ "then" End _ ifTrue:Path _ "else" End _ ifFalse:Path _ "fi" End {
      return { kind: "if", test, ifTrue, ifFalse };
    }
  / "#" _ name:Name _ operands:Operands { return { kind: "call", next: true, name, operands, at: at(location()) }; }
  / value:Expression { return { kind: "value", value }; }

Primary
  = "(" _ @Expression _ ")"
  / "{" _ @Expression _ "}"
  / Literal
  / "s" _ "." _ "rval" _ "(" _ name:Expression _ ")" { return { kind: "call", name: "s.rval", operands: [name], at: at(location()) }; }
  / "Math."? name:Name operands:(_ @Operands)? {
      return operands ? { kind: "call", name, operands, at: at(location()) } : { kind: "name", name, at: at(location()) };
    }

Name "a name" = !(("if" / "then" / "else" / "fi" / "eval") End) @Word
