// Checks the properties on each cell's chain, and measures how far that chain lies from the log.
import { InputError } from "../../../base/errors.js";
import type { Expression } from "../../../base/expression.js";
import type { Answer } from "../../../engines/chains/answer.js";
import type { Chain } from "../../../engines/chains/chain.js";
import type { Log } from "../../../engines/mining/log.js";
import { Frequencies } from "../../../engines/mining/markov/frequency.js";
import type { Measures } from "../../../engines/mining/markov/measures.js";
import { quantityOf } from "../../../engines/chains/sampling/plan.js";
import type { Options } from "../../../languages/options.js";
import { constantPoints } from "../../../languages/prism/constants.js";
import type { Context } from "../../../runtime/platform.js";
import { answerOfFailure, Engines } from "../../chains/engines.js";
import { type Asked, asksProperties, resolveProperties, usualProperties } from "../questions.js";

export interface Judgement {
  /** One for each property asked. */
  answers: Answer[];
  distance: number;
}

type Query = Expression & { kind: "query" };

/** What the log can answer is a query, alone or under a filter. */
const queryIn = (property: Expression): Query => (property.kind === "call" ? property.operands[0] : property) as Query;

function asNumber(property: Expression): Expression {
  const query = { ...queryIn(property), threshold: undefined };
  return property.kind === "call" ? { ...property, operands: [query, property.operands[1]] } : query;
}

export class Judge {
  readonly properties: string[];
  /** By property: the log's own answer, if it has one. */
  readonly own: (number | undefined)[];
  /** The queries by which the distance is measured: those asked that the log can answer, or else the usual ones. */
  private readonly yardsticks: { query: Expression; own: number }[];
  /** Many cells have one and the same chain. */
  private readonly known = new Map<string, Judgement>();

  /** `chain` is the log's own. */
  constructor(
    log: Log,
    measures: Measures,
    chain: Chain,
    private readonly options: Options & { seed: number },
    private readonly context: Context,
  ) {
    const frequencies = new Frequencies(log, measures, chain);
    const ownOf = ({ query }: Asked): number | undefined =>
      query instanceof InputError ? undefined : frequencies.of(query);
    const answerable = (asked: Asked[], owns = asked.map(ownOf)): Judge["yardsticks"] =>
      asked.flatMap(({ query }, index) =>
        owns[index] === undefined ? [] : { query: asNumber(query as Expression), own: owns[index] },
      );
    const asked = this.askedOf(chain);
    this.properties = asked.map(({ text }) => text);
    this.own = asked.map(ownOf);
    this.yardsticks = this.own.some((own) => own !== undefined)
      ? answerable(asked, this.own)
      : answerable(resolveProperties(chain, { property: usualProperties(log, chain, options) }, new Map()));
  }

  async judge(chain: Chain): Promise<Judgement> {
    const key = JSON.stringify(chain);
    if (!this.known.has(key))
      this.known.set(key, { answers: await this.answer(chain), distance: await this.distance(chain) });
    return this.known.get(key)!;
  }

  private askedOf(chain: Chain): Asked[] {
    const [constants, another] = constantPoints(this.options);
    if (another) throw new InputError("only check can sweep a constant; give each a single value");
    return asksProperties(this.options) ? resolveProperties(chain, this.options, constants) : [];
  }

  // As in the paper, a number is estimated from paths, and a bound on a probability is put to a sequential test.
  private async answer(chain: Chain): Promise<Answer[]> {
    const { engine, method, samples } = this.options;
    const answers: Answer[] = [];
    for (const { query } of this.askedOf(chain)) {
      if (query instanceof InputError) {
        answers.push(answerOfFailure(query));
        continue;
      }
      const isSampled = engine !== "exact" && typeof quantityOf(query) !== "string";
      const isTested =
        isSampled && (query as Query).operator === "P" && (query as Query).threshold && samples === undefined;
      const settings = {
        engine: engine ?? (isSampled ? "sample" : "exact"),
        method: method ?? (isTested ? "sprt" : undefined),
      };
      answers.push(...(await this.run(chain, [query], settings)));
    }
    return answers;
  }

  // Exact values keep the noise of sampling out of the ranking. A reward's difference is taken relative to its size.
  private async distance(chain: Chain): Promise<number> {
    const exact = await this.run(
      chain,
      this.yardsticks.map(({ query }) => query),
      { engine: "exact" },
    );
    const gaps = this.yardsticks.map(({ query, own }, index) => {
      const { value } = exact[index];
      if (typeof value !== "number") return 1;
      return (
        Math.abs(value - own) / (queryIn(query).operator === "R" ? Math.max(Math.abs(value), Math.abs(own)) || 1 : 1)
      );
    });
    return Number((gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length).toFixed(6));
  }

  private async run(chain: Chain, queries: Expression[], settings: Options): Promise<Answer[]> {
    const engines = new Engines(chain, { ...this.options, ...settings, examples: false }, this.context);
    try {
      return await engines.answer(queries);
    } finally {
      engines.close();
    }
  }
}
