// SCEL systems, as docs/scel.md describes them. The tree is a ScelSystem.
// @include ../multiquatex/arithmetic.rules.peggy

{{
  const NIL = { kind: "parallel", parts: [] };

  function joined(kind, parts) {
    return parts.length === 1 ? parts[0] : { kind, parts };
  }

  function ofKind(items, kind) {
    return items.filter((item) => item[0] === kind).map((item) => item[1]);
  }
}}

{
  const quoted = [];
}

// @start
System
  = _ items:(@Item _)* {
      return {
        constants: ofKind(items, "const"),
        observations: ofKind(items, "observe"),
        definitions: ofKind(items, "process"),
        components: ofKind(items, "component"),
        rules: ofKind(items, "rule"),
        reasoners: ofKind(items, "reasoner"),
        starts: ofKind(items, "start"),
        quoted,
      };
    }

Item
  = @("const" / "observe") End _ @Named _ ";"
  / @"process" End _ @Definition _ ";"
  / @"component" End _ @Component
  / @"rule" End _ @Rule _ ";"
  / @"reasoner" End _ @Reasoner
  / @"start" End _ @Start _ ";"

Named = name:Name _ "=" _ value:Expression { return { name, value, at: at(location()) }; }
Declaration = name:Name parameters:(_ @Parameters)? { return { name, parameters: parameters ?? [], at: at(location()) }; }
Term = name:Name operands:(_ @Operands)? { return { name, operands: operands ?? [], at: at(location()) }; }
Definition = declaration:Declaration _ "=" _ body:Process { return { ...declaration, body }; }

Component
  = declaration:Declaration _ "{" _ lines:(@ComponentLine _ ";" _)* "}" {
      const [publishes, knows] = [ofKind(lines, "publishes").flat(), ofKind(lines, "knows").flat()];
      return { ...declaration, publishes, knows, runs: joined("parallel", ofKind(lines, "runs")) };
    }

ComponentLine
  = @"publishes" End _ @Name|1.., _ "," _|
  / @"knows" End _ @Tuple|1.., _ "," _|
  / @"runs" End _ @Process

Start = id:(Name / String) count:(_ "[" _ @Expression _ "]")? _ ":" _ type:Term { return { id, count: count ?? undefined, type }; }

Rule
  = takes:Template|1.., _ "," _| condition:When? _ "->" _ gives:Tuple|.., _ "," _| {
      return { takes, condition: condition ?? undefined, gives, at: at(location()) };
    }

When = _ "when" End _ @Expression

// Processes, from the loosest operator to the tightest.

Process = parts:Choice|1.., _ "|" _| { return joined("parallel", parts); }
Choice = parts:Sequence|1.., _ "+" _| { return joined("choice", parts); }

Sequence
  = action:Action next:(_ "." _ @Sequence)? { return { kind: "prefix", action, next: next ?? NIL }; }
  / "if" End _ test:Expression _ "then" End _ ifTrue:Sequence ifFalse:(_ "else" End _ @Sequence)? {
      return { kind: "if", test, ifTrue, ifFalse: ifFalse ?? NIL };
    }
  / "nil" End { return NIL; }
  / "(" _ @Process _ ")"
  / call:Term { return { kind: "call", ...call }; }

Action = action:BareAction { return { ...action, text: text().replace(/\s+/g, " "), at: at(location()) }; }

BareAction
  = "put" End _ tuple:Tuple target:Target { return { kind: "put", tuple, target }; }
  / kind:("get" / "qry") End _ template:Template target:Target { return { kind, template, target }; }
  / "fresh" End _ "?" name:Name { return { kind: "fresh", name }; }
  / "new" End _ id:Primary _ ":" _ type:Term { return { kind: "new", id, type }; }

Target
  = _ "@" _ @(
      "self" End { return { kind: "self" }; }
      / "(" _ value:Expression _ ")" { return { kind: "predicate", value }; }
      / !"(" value:Primary { return { kind: "id", value }; }
    )
  / !(_ "@") { return { kind: "self" }; }

Tuple = Term / operands:Operands { return { name: "", operands, at: at(location()) }; }
Template = name:Name fields:(_ @Fields)? { return { name, fields: fields ?? [] }; } / fields:Fields { return { name: "", fields }; }
Fields = "(" _ @(Binder / Expression)|.., _ "," _| _ ")"

Binder
  = "?" name:Name { return { kind: "binder", name, process: false }; }
  / "?{" _ name:Name _ "}" { return { kind: "binder", name, process: true }; }

// Reasoners.

Reasoner
  = declaration:Declaration _ "{" _ lines:(@ReasonerLine _ ";" _)* "}" {
      const [programs, goals] = [ofKind(lines, "program"), ofKind(lines, "goal")];
      if (programs.length !== 1 || goals.length !== 1) error("a reasoner needs one program and one goal");
      const actions = ["action", "event"].flatMap((kind) => ofKind(lines, kind).map((action) => ({ ...action, event: kind === "event" })));
      return { ...declaration, fluents: ofKind(lines, "fluent"), actions, program: programs[0], goal: goals[0] };
    }

ReasonerLine
  = @"fluent" End _ @Fluent
  / @("action" / "event") End _ @PlanAction
  / @"program" End _ @Program
  / @"goal" End _ @Expression

Fluent
  = name:Name indexes:(_ "[" _ @Range _ "]")* _ "=" _ value:Expression { return { name, indexes, value, at: at(location()) }; }

Range = name:Name _ "in" End _ from:Sum _ ".." _ to:Sum { return { name, from, to }; }

PlanAction
  = declaration:Declaration precondition:When? outcomes:(_ "->" _ @Outcome|1.., _ "|" _|)? {
      return { ...declaration, precondition: precondition ?? undefined, outcomes: outcomes ?? [] };
    }

Outcome = probability:(@Sum _ ":" _)? effects:Effect|1.., _ "," _| { return { probability: probability ?? undefined, effects }; }
Effect = fluent:Indexed _ "=" _ value:Expression { return { fluent, value }; }

Program = parts:Plan|1.., _ "+" _| { return joined("choice", parts); }

Plan
  = kind:("pick" / "for") End _ range:Range _ ":" _ body:Plan { return { kind, range, body }; }
  / first:PlanStep rest:(_ "." _ @Plan)? { return rest ? { kind: "sequence", parts: [first, rest] } : first; }

PlanStep
  = "test" _ "(" _ condition:Expression _ ")" { return { kind: "test", condition }; }
  / "nil" End { return { kind: "sequence", parts: [] }; }
  / "(" _ @Program _ ")"
  / call:Term { return { kind: "do", ...call }; }

// Expressions.

Primary
  = "(" _ @Expression _ ")"
  / Literal
  / "{" _ process:Process _ "}" {
      return { kind: "call", name: "{}", operands: [{ kind: "literal", type: "int", value: quoted.push(process) - 1 }], at: at(location()) };
    }
  / owner:("this" / "that") "." name:Word { return { kind: "member", name, operands: [{ kind: "name", name: owner }], at: at(location()) }; }
  / name:Name &"(" operands:Operands { return { kind: "call", name, operands, at: at(location()) }; }
  / !(Name "(") @Indexed

Indexed
  = name:Name indexes:("[" _ @Expression _ "]")* {
      const place = at(location());
      return indexes.reduce((array, index) => ({ kind: "index", operands: [array, index], at: place }), { kind: "name", name, at: place });
    }

Name "a name" = !(Keyword End) @Word
Keyword = "put" / "get" / "qry" / "fresh" / "new" / "nil" / "if" / "then" / "else" / "when" / "self" / "this" / "that" / "true" / "false"
