// The operators of C on real numbers, for MultiQuaTEx and SCEL. The including grammar defines Primary.

{{
  function at({ start }) {
    return { line: start.line, column: start.column };
  }

  function chain(head, tail) {
    return tail.reduce(
      (left, [operator, right]) => ({ kind: "binary", operator, operands: [left, right], at: left.at }),
      head,
    );
  }
}}

Expression
  = test:Implication branches:(_ "?" _ @Expression _ ":" _ @Expression)? {
      return branches ? { kind: "conditional", operands: [test, ...branches], at: test.at } : test;
    }

Implication
  = premise:Or consequence:(_ "=>" _ @Implication)? {
      const denial = { kind: "unary", operator: "!", operands: [premise], at: premise.at };
      return consequence ? chain(denial, [["||", consequence]]) : premise;
    }

Or = head:And tail:(_ @"||" _ @And)* { return chain(head, tail); }
And = head:Equality tail:(_ @"&&" _ @Equality)* { return chain(head, tail); }
Equality = head:Relation tail:(_ @("==" / "!=") _ @Relation)* { return chain(head, tail); }
Relation = head:Sum tail:(_ @("<=" / ">=" / "<" / ">") _ @Sum)* { return chain(head, tail); }
Sum = head:Product tail:(_ @[+-] _ @Product)* { return chain(head, tail); }
Product = head:Unary tail:(_ @[*/] _ @Unary)* { return chain(head, tail); }

Unary
  = operator:[!-] _ operand:Unary { return { kind: "unary", operator, operands: [operand], at: at(location()) }; }
  / Primary

Literal
  = value:Number { return { kind: "literal", type: "double", value, at: at(location()) }; }
  / value:("true" / "false") End { return { kind: "literal", type: "bool", value: Number(value === "true"), at: at(location()) }; }
  / name:String { return { kind: "label", name, at: at(location()) }; }

Operands = "(" _ @Expression|.., _ "," _| _ ")"
Parameters
  = "(" _ names:Name|.., _ "," _| _ ")" {
      return new Set(names).size === names.length ? names : error("a parameter is named twice");
    }

Number "a number" = [0-9]+ ("." [0-9]+)? ([eE] [+-]? [0-9]+)? { return Number(text()); }
String "a string" = '"' @$[^"\n]* '"'
Word = $([\p{L}_] [\p{L}\p{N}_]*)
End = ![\p{L}\p{N}_]

_ "white space" = ([ \t\n\u00a0\ufeff]+ / "//" [^\n]* / "/*" (!"*/" .)* "*/")*
