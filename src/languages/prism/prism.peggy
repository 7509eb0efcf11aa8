// The PRISM modelling and property languages. The trees are declared in syntax.ts.

{{
  const LONGEST_LEANING_CHAIN = 32;
  const SPELLINGS = { "=": "==", "&": "&&", "|": "||" };
  const KEYWORDS = new Set(
    `bool clock const ctmc double dtmc endinit endmodule endrewards endsystem false filter formula func global init int
     label max mdp min module nondeterministic prob probabilistic pta rate rewards stochastic system true`.split(/\s+/),
  );
  const PATH_OPERATORS = new Set("FGRUWX");

  const binary = (operator, left, right) => ({ kind: "binary", operator: SPELLINGS[operator] ?? operator, operands: [left, right], at: left.at });
  const call = (name, operands, place) => ({ kind: "call", name, operands, at: place });
  const prefixed = (operator, operand) => ({ kind: "unary", operator, operands: [operand], at: operand.at });
  const composed = (operands, shared) => (operands.length === 1 ? operands[0] : { operands, shared });
  const leaning = (head, tail) => tail.reduce((left, [operator, right]) => binary(operator, left, right), head);

  // Generated models have labels of thousands of terms, which must not nest as deep.
  function balanced(operator, operands) {
    if (operands.length === 1) return operands[0];
    const half = operands.length >> 1;
    return binary(operator, balanced(operator, operands.slice(0, half)), balanced(operator, operands.slice(half)));
  }

  // Likewise for tables that are written as "a ? 1 : b ? 2 : ...". Each case is a test and a value.
  function lookup(cases, otherwise) {
    const conditional = (test, value, other) => ({ kind: "conditional", operands: [test, value, other], at: test.at });
    if (cases.length <= LONGEST_LEANING_CHAIN) return cases.reduceRight((other, [test, value]) => conditional(test, value, other), otherwise);
    const early = cases.slice(0, cases.length >> 1);
    const isEarly = balanced("|", early.map(([test]) => test));
    return conditional(isEarly, lookup(early.slice(0, -1), early.at(-1)[1]), lookup(cases.slice(early.length), otherwise));
  }
}}

{
  // The parser's own `location` keeps a record for each place, which is most of the memory of a large model.
  const lines = new options.Lines(input);
  const here = () => lines.locate(offset());
}

// @start
Model = _ @(@ModelItem _)*

ModelItem = ModelType / Constant / Formula / Label / Global / Module / Rewards / Initial / System

ModelType "a model type"
  = name:$("dtmc" / "probabilistic" / "ctmc" / "stochastic" / "mdp" / "nondeterministic" / "pta" / "pomdp" / "popta" / "ctmdp" / "smg" / "csg" / "lts") End {
      return { item: "type", name, at: here() };
    }

Constant
  = type:ConstantType _ name:Name _ value:("=" _ @Expression _)? ";" {
      return { item: "constant", name, type, value: value ?? undefined, at: here() };
    }

ConstantType
  = "const" End _ type:(@("int" / "double" / "bool") End / RealWord)? { return type ?? "int"; }
  / RealWord

RealWord = ("prob" / "rate") End { return "double"; }

Formula = "formula" End _ name:Name _ "=" _ value:Expression _ ";" { return { item: "formula", name, value, at: here() }; }
Label = "label" End _ name:Quoted _ "=" _ value:Expression _ ";" { return { item: "label", name, value, at: here() }; }
Global = "global" End _ variable:Variable { return { item: "global", ...variable }; }
Initial = "init" End _ value:Expression _ "endinit" End { return { item: "init", value, at: here() }; }
System = "system" End _ value:Interleaving _ "endsystem" End { return { item: "system", value, at: here() }; }

Interleaving = operands:FullParallel|1.., _ "|||" _| { return composed(operands, []); }
FullParallel = operands:Parallel|1.., _ "||" _| { return composed(operands); }
Parallel = left:Relabelled right:(_ "|" _ "[" _ @Names _ "]" _ "|" _ @Relabelled)? { return right ? composed([left, right[1]], right[0]) : left; }
Relabelled = operand:Component steps:(_ @Relabelling)* { return steps.reduce((inner, pairs) => ({ operand: inner, pairs }), operand); }
Component = module:Name { return { module, at: here() }; } / "(" _ @Interleaving _ ")"
Names = Name|1.., _ "," _|

Relabelling
  = "/" _ "{" _ names:Names _ "}" { return names.map((name) => [name]); }
  / "{" _ @(@Name _ "<-" _ @Name)|1.., _ "," _| _ "}"

Module
  = "module" End _ name:Name _ body:(Renaming / ModuleBody) "endmodule" End { return { name, ...body, at: here() }; }

ModuleBody = variables:(@Variable _)* Invariant? commands:(@Command _)* { return { item: "module", variables, commands }; }
Invariant = "invariant" End { error("an invariant belongs to a PTA, and only DTMCs and CTMCs are supported"); }
Renaming = "=" _ base:Name _ "[" _ pairs:Pair|.., _ "," _| _ "]" _ { return { item: "renaming", base, pairs }; }
Pair = @Name _ "=" _ @Name

Variable
  = name:Name _ ":" _ domain:Domain _ initial:("init" End _ @Expression _)? ";" {
      return { name, ...domain, initial: initial ?? undefined, at: here() };
    }

Domain
  = "[" _ low:Expression _ ".." _ high:Expression _ "]" { return { type: "int", range: [low, high] }; }
  / type:("bool" / "int") End { return { type }; }
  / "clock" End { error("a clock belongs to a PTA, and only DTMCs and CTMCs are supported"); }

Command
  = action:Action _ guard:Expression _ "->" _ branches:Branch|1.., _ "+" _| _ ";" {
      return { ...action, guard, branches, at: here() };
    }

Action = "[" _ action:Name? _ "]" { return action === null ? {} : { action }; }

Branch
  = updates:Updates &(_ [;+]) { return { updates }; }
  / "[" _ Expression _ "," { error("interval probabilities are not supported, only DTMCs and CTMCs"); }
  / weight:Expression _ ":" _ updates:Updates { return { weight, updates }; }

Updates = "true" End { return []; } / Update|1.., _ "&" _|
Update = "(" _ name:Name _ "'" _ "=" _ value:Expression _ ")" { return { name, value, at: here() }; }

Rewards
  = "rewards" End _ name:(@Quoted _)? items:(@RewardItem _)* "endrewards" End {
      return { item: "rewards", name: name ?? undefined, items, at: here() };
    }

RewardItem = transition:(@Action _)? guard:Expression _ ":" _ value:Expression _ ";" { return { transition: transition ?? undefined, guard, value }; }

// @start
Properties = _ @(@(Constant / Formula / Label / Property) _ (";" _)*)*

// @start
OneProperty = _ @Property _ (";" _)?

Property
  = name:(@Quoted _ ":" _)? value:Expression {
      return { item: "property", name: name ?? undefined, text: text(), value, at: here() };
    }

// Expressions, from loosest to tightest. Only a property may hold the operators on paths.

Path
  = left:UnaryPath right:(InProperty _ @[UWR] End _ @(@Bound _)? @UnaryPath)? {
      if (!right) return left;
      return { kind: "temporal", operator: right[0], bound: right[1] ?? undefined, operands: [left, right[2]], at: left.at };
    }

UnaryPath = PrefixedPath / Expression

PrefixedPath
  = InProperty operator:[XFG] End _ bound:(@Bound _)? operand:UnaryPath {
      return { kind: "temporal", operator, bound: bound ?? undefined, operands: [operand], at: here() };
    }

Bound
  = "<" closed:"="? _ to:Sum { return { to, openTo: !closed }; }
  / ">" closed:"="? _ from:Sum { return { from, openFrom: !closed }; }
  / "=" _ time:Sum { return { from: time, to: time }; }
  / "[" _ from:Expression _ "," _ to:Expression _ "]" { return { from, to }; }

// Most expressions of a large model are one number, which need not pass through all the levels.
Expression
  = @Number &[):;]
  / first:Implication rest:(_ "?" _ @Implication _ ":" _ @Implication)* {
      if (rest.length === 0) return first;
      return lookup(rest.map(([value], index) => [rest[index - 1]?.[1] ?? first, value]), rest.at(-1)[1]);
    }

Implication = left:Equivalence right:(_ "=>" _ @Implication)? { return right ? binary("|", prefixed("!", left), right) : left; }
Equivalence = head:Or tail:(_ "<=>" _ @Or)* { return tail.reduce((left, right) => call("<=>", [left, right], left.at), head); }
Or = operands:And|1.., _ "|" _| { return balanced("|", operands); }
And = operands:Not|1.., _ "&" _| { return balanced("&", operands); }
Not = "!" _ operand:Not { return prefixed("!", operand); } / PrefixedPath / Equality
Equality = head:Relation tail:(_ @("!=" / @"=" !">") _ @Relation)* { return leaning(head, tail); }
Relation = head:Sum tail:(_ @Comparison _ @Sum)* { return leaning(head, tail); }
Comparison = @"<=" !">" / ">=" / @"<" !"=" / ">"

Sum
  = head:Product tail:(_ @("+" / @"-" !">") _ @Product)* {
      if (tail.length <= LONGEST_LEANING_CHAIN) return leaning(head, tail);
      return balanced("+", [head, ...tail.map(([sign, term]) => (sign === "+" ? term : prefixed("-", term)))]);
    }

Product = head:Power tail:(_ @[*/] _ @Power)* { return leaning(head, tail); }
Power = base:Minus exponent:(_ "^" _ @Power)? { return exponent ? call("pow", [base, exponent], base.at) : base; }
Minus = "-" _ operand:Minus { return { kind: "unary", operator: "-", operands: [operand], at: here() }; } / Primary

Primary
  = Number
  / "(" _ @Path _ ")"
  / value:("true" / "false") End { return { kind: "literal", type: "bool", value: Number(value === "true"), at: here() }; }
  / name:Function _ "(" _ operands:Arguments { return call(name, operands, here()); }
  / "func" _ "(" _ name:Function _ "," _ operands:Arguments { return call(name, operands, here()); }
  / InProperty @(Filter / Query / LabelName)
  / name:Name { return { kind: "name", name, at: here() }; }

Function "a function" = @$("min" / "max" / "floor" / "ceil" / "round" / "pow" / "mod" / "log") End
Arguments = @Expression|1.., _ "," _| _ ")"
LabelName = name:Quoted { return { kind: "label", name, at: here() }; }

Filter
  = "filter" _ "(" _ operator:$([a-z]+ / [+&|]) _ "," _ operands:Expression|1..2, _ "," _| _ ")" {
      return call(`filter ${operator}`, operands, here());
    }

Query
  = head:QueryHead _ "[" _ operand:(&{ return head.operator === "R"; } @RewardPath / Path) _ filter:(@OldFilter _)? "]" {
      const query = { kind: "query", ...head, operands: [operand], at: here() };
      if (!filter) return query;
      return call(`filter ${filter.operator ?? (head.threshold ? "forall" : "state")}`, [query, filter.states], query.at);
    }

QueryHead
  = operator:[EA] { return { operator }; }
  / operator:[PS] Optimum? _ threshold:Threshold { return { operator, ...threshold }; }
  / "R" _ reward:("{" _ @(Quoted / Expression) _ "}" _)? Optimum? _ threshold:Threshold {
      return { operator: "R", reward: reward ?? undefined, ...threshold };
    }

// A chain has no choices to resolve, so its least and greatest values are the same.
Optimum = "min" / "max"

Threshold
  = "=" _ "?" { return {}; }
  / comparison:Comparison _ value:Sum { return { threshold: { comparison, value } }; }

RewardPath
  = "C" _ "<=" _ to:Expression { return { kind: "temporal", operator: "C", bound: { to }, operands: [], at: here() }; }
  / "I" _ "=" _ to:Expression { return { kind: "temporal", operator: "I", bound: { to }, operands: [], at: here() }; }
  / operator:[CS] &(_ [\]{]) { return { kind: "temporal", operator, operands: [], at: here() }; }

OldFilter
  = "{" _ states:Expression _ "}" optima:(_ "{" _ @Optimum _ "}")|..2| {
      return { states, operator: new Set(optima).size > 1 ? "range" : optima[0] };
    }

InProperty = &{ return options.startRule !== "Model"; }

Number "a number"
  = spelt:$Decimal { return { kind: "literal", type: /[.eE]/.test(spelt) ? "double" : "int", value: Number(spelt), at: here() }; }

Decimal = ([0-9]+ ("." [0-9]+)? / "." [0-9]+) Exponent?
Exponent = [eE] [+-]? [0-9]+

Name "a name"
  = name:$([A-Za-z_] [A-Za-z0-9_]*) !{ return KEYWORDS.has(name) || (options.startRule !== "Model" && PATH_OPERATORS.has(name)); } { return name; }

Quoted "a quoted name"
  = '"' characters:("\\" @["\\] / [^"\n])* '"' { return characters.join(""); }

End = ![A-Za-z0-9_]

_ "white space" = ([ \t\n\f\u00a0\ufeff]+ / "//" [^\n]* / "/*" ([^*]+ / "*" !"/")* "*/")*
