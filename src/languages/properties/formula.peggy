// TCTL formulas as UPPAAL spells them, with time bounds and units. Nets and timed models share this grammar.
// @include ./expression.rules.peggy

// @start
Formula = _ @(Response / Quantified / Extreme / LeadsTo) _

Quantified
  = operator:[EA] _ path:("<>" { return "F"; } / "[" _ "]" { return "G"; }) _ bound:Bound? _ operand:Expression {
      return { kind: "query", operator, operands: [{ kind: "temporal", operator: path, ...bound, operands: [operand] }] };
    }

LeadsTo
  = premise:Expression _ "-->" _ bound:Bound? _ consequence:Expression {
      return { kind: "query", operator: "A", operands: [{ kind: "temporal", operator: "-->", ...bound, operands: [premise, consequence] }] };
    }

// What leads-to abbreviates.
Response
  = "A" _ "[" _ "]" _ "(" _ premise:Logic _ "imply" _ "A" _ "<>" _ bound:Bound? _ consequence:Expression _ ")" {
      return { kind: "query", operator: "A", operands: [{ kind: "temporal", operator: "-->", ...bound, operands: [premise, consequence] }] };
    }

Extreme
  = operator:("sup" / "inf") _ condition:("{" _ @Expression _ "}")? _ ":" _ measured:Expression {
      return { kind: "query", operator, operands: [condition ?? { kind: "literal", type: "bool", value: 1 }, measured] };
    }

Bound
  = "[" _ comparison:("<=" / "<") _ to:Binary _ "]" { return { bound: { to, openTo: comparison === "<" } }; }

Expression = Conditional
WideNot = Not
Equals = "==" / "="
Operand = Time / Postfix

Time
  = amount:Amount _ unit:Name {
      return { kind: "call", name: "with unit", operands: [amount, { ...unit, kind: "label" }], at: amount.at };
    }
  / &([0-9]+ "." [0-9]) @Amount

Amount "a number"
  = digits:$([0-9]+ ("." [0-9]+)?) { return { kind: "literal", type: "double", value: Number(digits), at: at(location()) }; }

_ "white space" = [ \t\n]*
