// Expressions with the operators of C and UPPAAL's words for them, from loosest to tightest. A word binds as its sign
// does. A grammar that includes these rules defines Expression; Equals; Operand, what an operator applies to; and
// WideNot, a negation that takes a whole comparison.

{{
  const SPELLINGS = { and: "&&", or: "||", "=": "==", "/": "div" };
  const EXTREMES = { "<?": "min", ">?": "max" };
  const LEVELS = ["||", "&&", "|", "^", "&", "== != =", "< <= > >=", "<? >?", "<< >>", "+ -", "* / %"];
  const LONGEST_CHAIN = 1000;

  function at({ start }) {
    return { line: start.line, column: start.column };
  }

  function operation(left, operator, right) {
    if (EXTREMES[operator]) return { kind: "call", name: EXTREMES[operator], operands: [left, right], at: left.at };
    return { kind: "binary", operator: SPELLINGS[operator] ?? operator, operands: [left, right], at: left.at };
  }

  // Groups operands by the levels of the operators between them.
  function chain(head, tail) {
    if (tail.length > LONGEST_CHAIN) throw new RangeError();
    let next = 0;
    const level = () => LEVELS.findIndex((operators) => operators.split(" ").includes(tail[next][0]));
    const climb = (left, loosest) => {
      while (next < tail.length && level() >= loosest) {
        const tighter = level() + 1;
        const [operator, right] = tail[next++];
        left = operation(left, operator, climb(right, tighter));
      }
      return left;
    };
    return climb(head, -1);
  }

  function negation(operand) {
    return { kind: "unary", operator: "!", operands: [operand], at: operand.at };
  }
}}

Conditional
  = test:Implication branches:(_ "?" _ @Expression _ ":" _ @Expression)? {
      return branches ? { kind: "conditional", operands: [test, ...branches], at: test.at } : test;
    }

Implication
  = operands:Logic|1..100, _ "imply" !IdentifierPart _| {
      return operands.reduce((premise, consequence) => operation(negation(premise), "||", consequence));
    }

Logic = head:Negated tail:(_ @Connective _ @Negated)* { return chain(head, tail); }
Connective "an operator" = "||" / "&&" / word:("or" / "and") !IdentifierPart { return SPELLINGS[word]; }
Negated = WideNot _ operand:Negated { return negation(operand); } / Binary

Binary = head:Unary tail:(_ @Operator _ @Unary)* { return chain(head, tail); }

Operator "an operator"
  = "!=" / Equals / "<=" / ">=" / @$("<?" / ">?" / "<<" / ">>" / [<>^*/%] / "|" !"|" / "&" !"&" / "+" !"+" / "-" !"-") !"="

Unary
  = !"--" operator:[!~-] _ operand:Unary { return { kind: "unary", operator, operands: [operand], at: at(location()) }; }
  / Not _ operand:Unary { return negation(operand); }
  / Quantifier
  / Operand

Quantifier
  = operator:("forall" / "exists" / "sum") _ "(" _ name:Identifier _ ":" _ range:Range _ ")" _ body:Expression {
      return { kind: "quantifier", operator, name, operands: [range, body], at: at(location()) };
    }

Range
  = "int" _ "[" _ least:Expression _ "," _ most:Expression _ "]" {
      return { kind: "call", name: "int", operands: [least, most], at: at(location()) };
    }
  / Name

Postfix
  = head:Primary suffixes:Suffix|..100| {
      return suffixes.reduce((object, { operands, ...node }) => ({ ...node, operands: [object, ...operands], at: head.at }), head);
    }

// A call of a member, as in "P.f(1)", is named ".f", and its owner is its first operand.
Suffix
  = "." name:Identifier operands:(_ @Arguments)? {
      return operands ? { kind: "call", name: `.${name}`, operands } : { kind: "member", name, operands: [] };
    }
  / _ "[" _ index:Expression _ "]" { return { kind: "index", operands: [index] }; }

Primary
  = "(" _ @Expression _ ")"
  / value:("true" / "false") !IdentifierPart { return { kind: "literal", type: "bool", value: Number(value === "true") }; }
  / value:Integer { return { kind: "literal", type: "int", value, at: at(location()) }; }
  / name:Quoted { return { kind: "label", name, at: at(location()) }; }
  / name:Name operands:(_ @Arguments)? { return operands ? { ...name, kind: "call", operands } : name; }

Arguments = "(" _ @Expression|.., _ "," _| _ ")"

Name = !Word name:Identifier { return { kind: "name", name, at: at(location()) }; }
Not = "not" !IdentifierPart
Word = ("not" / "and" / "or" / "imply") !IdentifierPart

Integer "a number"
  = digits:$[0-9]+ { return Number(digits) < 2 ** 31 ? Number(digits) : error("the number is too large"); }

Quoted "a quoted name" = '"' @$[^"]* '"' / "'" @$[^']* "'"
Identifier "a name" = $([\p{L}_] IdentifierPart*)
IdentifierPart = [\p{L}\p{N}_$]
