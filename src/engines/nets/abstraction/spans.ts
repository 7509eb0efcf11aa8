// Conditions on a marking in which the count `many` stands for that number or any larger one.
import { type Expression, flatten, not } from "../../../base/expression.js";
import { enabledTransition, enablingOf } from "../conditions.js";
import type { Marking, Net } from "../net.js";

/** Whether a condition holds in all, some or none of the markings that one abstract marking stands for. */
export const NEVER = 0;
const PERHAPS = 1;
export const ALWAYS = 2;
export type Test = (marking: Marking) => number;

type Bound = (marking: Marking) => number;

/** The least and the greatest value of a number. */
interface Span {
  low: Bound;
  high: Bound;
}

const UNKNOWN: Span = { low: () => -Infinity, high: () => Infinity };

/** What it cannot bound, such as a product of counts, may have any value, so its tests are never wrongly sure. */
export class Tests {
  /** By transition. */
  readonly enabled: Test[];

  constructor(
    net: Net,
    private readonly many: number,
  ) {
    this.enabled = net.transitions.map((transition) => this.of(enablingOf(transition)));
  }

  of(condition: Expression): Test {
    const transition = enabledTransition(condition);
    if (transition !== undefined) return this.enabled[transition];
    if (condition.kind === "literal") return () => (condition.value === 0 ? NEVER : ALWAYS);
    if (condition.kind === "label") return negated(some(this.enabled));
    if (condition.kind === "unary" && condition.operator === "!") return negated(this.of(condition.operands[0]));
    if (condition.kind !== "binary") return () => PERHAPS;
    const [left, right] = condition.operands;
    switch (condition.operator) {
      case "||":
        return some(flatten(condition, "||").map((operand) => this.of(operand)));
      case "&&":
        return negated(some(flatten(condition, "&&").map((operand) => this.of(not(operand)))));
      case "<":
        return this.less(left, right);
      case ">":
        return this.less(right, left);
      case "<=":
        return negated(this.less(right, left));
      case ">=":
        return negated(this.less(left, right));
      case "!=":
        return some([this.less(left, right), this.less(right, left)]);
      case "==":
        return negated(some([this.less(left, right), this.less(right, left)]));
      default:
        return () => PERHAPS;
    }
  }

  private less(left: Expression, right: Expression): Test {
    const [small, large] = [this.spanOf(left), this.spanOf(right)];
    return (marking) => {
      if (small.high(marking) < large.low(marking)) return ALWAYS;
      return small.low(marking) < large.high(marking) ? PERHAPS : NEVER;
    };
  }

  private spanOf(number: Expression): Span {
    const { many } = this;
    if (number.kind === "literal") return { low: () => number.value, high: () => number.value };
    if (number.kind === "variable") {
      const { index } = number;
      return {
        low: (marking) => marking[index],
        high: (marking) => (marking[index] < many ? marking[index] : Infinity),
      };
    }
    if (number.kind !== "binary" || number.operator !== "+") return UNKNOWN;
    const [left, right] = number.operands.map((operand) => this.spanOf(operand));
    return {
      low: (marking) => left.low(marking) + right.low(marking),
      high: (marking) => left.high(marking) + right.high(marking),
    };
  }
}

function negated(test: Test): Test {
  return (marking) => ALWAYS - test(marking);
}

function some(tests: Test[]): Test {
  return (marking) => {
    let surest = NEVER;
    for (let index = 0; index < tests.length && surest < ALWAYS; index++)
      surest = Math.max(surest, tests[index](marking));
    return surest;
  };
}
