// UPPAAL's text format XTA, whose parts are also the declarations and labels of its XML. It follows src/parser.y of
// UPPAAL's parser library, utap. syntax.ts and ../automata/syntax.ts have the types of the nodes.
// @include ../properties/expression.rules.peggy

{
  const ONE = { kind: "literal", type: "int", value: 1 };
  const refuse = (feature) => error(`${feature} are not supported`);
  const step = (sign, target, yieldsOld) => ({ kind: "assignment", operator: sign[0], yieldsOld, operands: [target, ONE], at: target.at });
}

// @start
File = declarations:Declarations queries:(@Query _)* { return { declarations, queries }; }

// @start
Declarations = _ declarations:(@(System / Display / Template / Instance / !("process" End) @Declaration) _)* { return declarations.flat(); }

// @start
Parameters = _ @Parameter|.., _ "," _| _

// @start
Selections = _ @Selection|.., _ "," _| _

// @start
Condition = _ @Expression? _

// A fraction is allowed here alone, since it only matters that it is not 0.
// @start
Weight = _ digits:$([0-9]+ "." [0-9]+) _ &(";" / !.) { return { ...ONE, value: Math.sign(digits), at: at(location()) }; } / Condition

// @start
Updates = _ @Effects _ ";"? _

// @start
Synchronisation = _ @(channel:Postfix _ sign:[!?] { return { channel, sends: sign === "!" }; })? _

Query = "query" _ "{" formula:$Balanced "}" { return { formula, at: at(location()) }; }
Balanced = ([^{}]+ / "{" Balanced "}")*

Template
  = "process" End name:Identifier _ parameters:("(" @Parameters ")" _)? "{" _
    declarations:(!("state" End) @Declaration _)*
    "state" End locations:Location|1.., _ "," _| _ ";" _
    branchPoints:("branchpoint" End @Names)?
    marks:(@("commit" / "urgent") End @Names)*
    "init" End initial:Name _ ";" _
    edges:("trans" End @Edges _ ";" _)?
    "}" {
      const marked = (wanted) => marks.flatMap(([mark, names]) => (mark === wanted ? names : []));
      return {
        kind: "template", name, parameters: parameters ?? [], declarations: declarations.flat(), locations,
        branchPoints: branchPoints ?? [], committed: marked("commit"), urgent: marked("urgent"), initial,
        edges: edges ?? [], at: at(location()),
      };
    }

// What follows a semicolon in the braces is a rate, which only statistical queries use.
Location
  = name:Identifier invariant:(_ "{" @Condition (";" [^}]*)? "}")? {
      return { id: name, name, invariant: invariant ?? undefined, at: at(location()) };
    }

// An edge without a source has that of the one before it.
Edges
  = first:(@Name _ @Edge) others:(_ "," _ @(@Name _)? @Edge)* {
      let source;
      return [first, ...others].map(([given, edge]) => ({ source: (source = given ?? source), ...edge }));
    }

Edge
  = ("->" / "-u->") _ target:Name _ "{" _
    selections:("select" End @Selections ";" _)?
    guard:("guard" End @Condition ";" _)?
    synchronisation:("sync" End @Synchronisation ";" _)?
    update:("assign" End @Effects _ ";" _)?
    weight:("probability" End @Weight ";" _)?
    "}" {
      return {
        target, selections: selections ?? [], guard: guard ?? undefined, synchronisation: synchronisation ?? undefined,
        update: update ?? [], weight: weight ?? undefined,
      };
    }

Names = @Name|1.., _ "," _| _ ";" _
End = !IdentifierPart _

System
  = "system" !IdentifierPart _ processes:Name|1.., _ ("," / "<" { refuse("priorities"); }) _| _ ";" {
      return { kind: "system", processes };
    }

// Gantt charts and progress measures change no verdict.
Display = ("gantt" / "progress") _ "{" (_ [^}])* _ "}" ";"? { return []; }

Instance
  = name:Identifier _ parameters:("(" _ @Parameters _ ")")? _ ("=" / ":=") _ template:Name _ "(" _ operands:Expression|.., _ "," _| _ ")" _ ";" {
      return { kind: "instance", name, parameters: parameters ?? [], template, operands, at: at(location()) };
    }

Declaration
  = "chan" _ "priority" !IdentifierPart { refuse("priorities"); }
  / Types
  / type:Type _ name:Identifier _ "(" parameters:Parameters ")" _ body:Block {
      return { kind: "function", type, name, parameters, body: [body], at: at(location()) };
    }
  / Variables

Types
  = "typedef" !IdentifierPart _ type:Type _ names:Declarator|1.., _ "," _| _ ";" {
      return names.map((name) => ({ kind: "typedef", type, ...name }));
    }

Variables
  = type:Type _ names:(name:Declarator initial:(_ ("=" / ":=") _ @Initialiser)? { return { ...name, initial: initial ?? undefined }; })|1.., _ "," _| _ ";" {
      return names.map((name) => ({ kind: "variable", type, ...name }));
    }

Declarator
  = name:Identifier sizes:(_ "[" _ @(&("int" _ "[") @Range / Expression) _ "]")* { return { name, sizes, at: at(location()) }; }

Initialiser = "{" _ @Initialiser|1.., _ "," _| _ "}" / Expression

Parameter = type:Type _ reference:"&"? _ name:Declarator { return { type, byReference: reference !== null, ...name }; }

Selection = name:Identifier _ ":" _ range:Range { return { name, range }; }

Type "a type"
  = prefixes:(@("const" / "urgent" / "broadcast" / "meta") !IdentifierPart _)* base:BaseType { return { prefixes, ...base, at: at(location()) }; }

BaseType
  = ("double" / "hybrid" / "string") !IdentifierPart { refuse("doubles, strings and hybrid clocks"); }
  / "struct" _ "{" _ fields:(@Variables _)+ "}" { return { name: "struct", fields: fields.flat() }; }
  / "int" _ "[" _ least:Expression _ "," _ most:Expression _ "]" { return { name: "int", range: [least, most] }; }
  / "scalar" _ "[" _ size:Expression _ "]" { return { name: "int", range: [{ ...ONE, value: 0 }, operation(size, "-", ONE)] }; }
  / !Keyword name:Identifier { return { name }; }

Keyword = ("if" / "else" / "while" / "do" / "for" / "return") !IdentifierPart

Block = "{" _ body:(@Statement _)* "}" { return { kind: "block", body: body.flat() }; }
Body = statement:Statement { return [statement].flat(); }

Statement
  = Block
  / "if" _ "(" _ test:Expression _ ")" _ body:Body otherwise:(_ "else" !IdentifierPart _ @Body)? {
      return { kind: "if", test, body, otherwise: otherwise ?? [] };
    }
  / "while" _ "(" _ test:Expression _ ")" _ body:Body { return { kind: "while", test, body, at: at(location()) }; }
  / "do" !IdentifierPart _ body:Body _ "while" _ "(" _ test:Expression _ ")" _ ";" {
      return { kind: "while", test, body, testsLast: true, at: at(location()) };
    }
  / "for" _ "(" _ selection:Selection _ ")" _ body:Body { return { kind: "each", ...selection, body }; }
  / "for" _ "(" _ first:Effects _ ";" _ test:Expression? _ ";" _ next:Effects _ ")" _ body:Body {
      return [...first, { kind: "while", test: test ?? ONE, body: [{ kind: "block", body }, ...next], at: at(location()) }];
    }
  / "return" !IdentifierPart _ value:Expression? _ ";" { return { kind: "return", value: value ?? undefined }; }
  / Types
  / Variables
  / !Keyword @Effects _ ";"

Effects = expressions:Expression|.., _ "," _| { return expressions.map((expression) => ({ kind: "do", expression })); }

Expression
  = target:Conditional assigned:(_ @(":=" / $(("<<" / ">>" / [-+*/%|&^])? "=")) _ @Expression)? {
      if (!assigned) return target;
      const sign = assigned[0].replace(/:?=/, "");
      return { kind: "assignment", operator: SPELLINGS[sign] ?? (sign || undefined), operands: [target, assigned[1]], at: target.at };
    }

Equals = "=="
// Nothing: here "not" binds as tightly as "!".
WideNot = &{ return false; } .

Operand
  = sign:("++" / "--") _ target:Postfix { return step(sign, target, false); }
  / "+" _ @Unary
  / "spawn" End Identifier { refuse("processes that are spawned"); }
  / [0-9]+ "." [0-9] { refuse("doubles"); }
  / target:Postfix sign:(_ @("++" / "--") / "'" { refuse("stopwatches"); })? { return sign ? step(sign, target, true) : target; }

_ "white space" = ([ \t\n\u00a0]+ / "\\" [ \t]* "\n" / "//" [^\n]* / "/*" (!"*/" .)* "*/")*
