// TCTL formulas as UPPAAL spells them. Nets and timed models share this grammar.
// @include ./expression.rules.peggy

// @start
Formula = _ @(Quantified / LeadsTo) _

Quantified
  = operator:[EA] _ path:("<>" { return "F"; } / "[" _ "]" { return "G"; }) _ operand:Expression {
      return { kind: "query", operator, operands: [{ kind: "temporal", operator: path, operands: [operand] }] };
    }

LeadsTo
  = premise:Expression _ "-->" _ consequence:Expression {
      const path = { kind: "temporal", operator: "-->", operands: [premise, consequence] };
      return { kind: "query", operator: "A", operands: [path] };
    }
