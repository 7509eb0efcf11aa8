// The attributes of a TChecker file that hold expressions and statements.
// @include ../properties/expression.rules.peggy

{
  const isLess = ({ kind, operator }) => kind === "binary" && (operator === "<" || operator === "<=");

  // "1 <= x < 3" is two comparisons.
  function withRanges(node) {
    if (isLess(node) && isLess(node.operands[0])) {
      const [lower, upper] = node.operands;
      return operation(lower, "&&", operation(lower.operands[1], node.operator, upper));
    }
    return ["&&", "||", "!"].includes(node.operator) ? { ...node, operands: node.operands.map(withRanges) } : node;
  }
}

// @start
Condition = _ @Expression _

// @start
Statements = _ @Sequence _

Sequence = statements:Statement|1.., _ ";" _| (_ ";")? { return statements.flat(); }

Statement
  = "nop" !IdentifierPart { return []; }
  / "if" !IdentifierPart _ test:Expression _ "then" _ body:Sequence _ otherwise:("else" _ @Sequence _)? "end" {
      return { kind: "if", test, body, otherwise: otherwise ?? [] };
    }
  / "while" !IdentifierPart _ test:Expression _ "do" _ body:Sequence _ "end" {
      return { kind: "while", test, body, at: at(location()) };
    }
  / "local" !IdentifierPart _ name:Identifier size:(_ "[" _ @Expression _ "]")? initial:(_ "=" _ @Expression)? {
      const type = { name: "int", prefixes: ["wide"] };
      return { kind: "variable", name, type, sizes: size ? [size] : [], initial: initial ?? undefined, at: at(location()) };
    }
  / target:Postfix _ "=" _ value:Expression {
      return { kind: "do", expression: { kind: "assignment", operands: [target, value], at: target.at } };
    }

Expression = condition:Logic { return withRanges(condition); }
WideNot = "!"
Equals = "=="

Operand
  = "(" _ "if" !IdentifierPart _ test:Expression _ "then" _ ifTrue:Expression _ "else" _ ifFalse:Expression _ ")" {
      return { kind: "conditional", operands: [test, ifTrue, ifFalse], at: test.at };
    }
  / Postfix

_ "white space" = [ \t\n]*
