// Expressions with the operators of C and UPPAAL's words for them, from loosest to tightest.

{{
  const SPELLINGS = { and: "&&", or: "||", "=": "==", "/": "div" };

  function at({ start }) {
    return { line: start.line, column: start.column };
  }

  function chain(head, tail) {
    return tail.reduce(
      (left, [operator, right]) => ({ kind: "binary", operator: SPELLINGS[operator] ?? operator, operands: [left, right], at: left.at }),
      head,
    );
  }

  function negation(operand) {
    return { kind: "unary", operator: "!", operands: [operand], at: operand.at };
  }
}}

Expression
  = premise:WordOr consequence:(_ "imply" !IdentifierPart _ @Expression)? {
      return consequence ? chain(negation(premise), [["||", consequence]]) : premise;
    }

WordOr = head:WordAnd tail:(_ @"or" !IdentifierPart _ @WordAnd)* { return chain(head, tail); }
WordAnd = head:WordNot tail:(_ @"and" !IdentifierPart _ @WordNot)* { return chain(head, tail); }
WordNot = "not" !IdentifierPart _ operand:WordNot { return negation(operand); } / Or

Or = head:And tail:(_ @"||" _ @(And / WordNot))* { return chain(head, tail); }
And = head:Equality tail:(_ @"&&" _ @(Equality / WordNot))* { return chain(head, tail); }
Equality = head:Relation tail:(_ @("==" / "!=" / "=") _ @Relation)* { return chain(head, tail); }
Relation = head:Sum tail:(_ @("<=" / ">=" / "<" / ">") _ @Sum)* { return chain(head, tail); }
Sum = head:Product tail:(_ @("+" / @"-" !"->") _ @Product)* { return chain(head, tail); }
Product = head:Unary tail:(_ @[*/%] _ @Unary)* { return chain(head, tail); }

Unary
  = operator:[!-] _ operand:Unary { return { kind: "unary", operator, operands: [operand], at: at(location()) }; }
  / Postfix

Postfix
  = head:Primary members:("." @Identifier)* {
      return members.reduce((object, name) => ({ kind: "member", name, operands: [object], at: head.at }), head);
    }

Primary
  = "(" _ @Expression _ ")"
  / value:("true" / "false") !IdentifierPart { return { kind: "literal", type: "bool", value: Number(value === "true") }; }
  / value:Integer { return { kind: "literal", type: "int", value, at: at(location()) }; }
  / name:Quoted { return { kind: "label", name, at: at(location()) }; }
  / !(("not" / "and" / "or" / "imply") !IdentifierPart) name:Identifier { return { kind: "name", name, at: at(location()) }; }

Integer "a number"
  = digits:$[0-9]+ { return Number(digits) < 2 ** 31 ? Number(digits) : error("the number is too large"); }

Quoted "a quoted name" = '"' @$[^"]* '"' / "'" @$[^']* "'"
Identifier "a name" = $([\p{L}_] IdentifierPart*)
IdentifierPart = [\p{L}\p{N}_]

_ "white space" = [ \t\n]*
