import { LimitReached } from "../../../base/errors.js";
import type { Progress } from "../../../base/options.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { enablingOf, holdsIn } from "../conditions.js";
import type { Marking, Net } from "../net.js";
import { findPump, type Pump } from "../pump.js";
import { fire } from "../replay.js";
import { exclusiveSets } from "../structure/exclusive.js";
import { Explorer, type Plan } from "./explorer.js";
import { runTo } from "./graph.js";
import { Packing, quickLayout } from "./packing.js";

/** The most places and transitions that one compiled function can examine. */
const LARGEST_NET = 60_000;
/** Starting over costs little below this many states. */
const EARLY_STATES = 50_000;
const MOST_STATES_IF_QUICK = 8000;
const LONGEST_RUN_FOR_PUMP = 5000;

/** One net may be searched several times, by different plans. */
const knownSets = new WeakMap<Net, number[][]>();

/**
 * A search of a whole state space, which looks out for a pump. It begins in a layout that is quick to make, and starts over
 * in a better one when it turns out long, and in a wider one whenever a place overflows.
 */
export class Search {
  /** Set once the net is proved unbounded. */
  pump?: Pump;
  /** Set once more threads have turned out not to pay. */
  keepsToOneThread = false;
  private packing?: Packing;
  /** The marking at which the last slice overflowed. What it found until then is read before the search starts over. */
  private overflow?: Marking;
  private nextLookForPump = 0;

  static async start(net: Net, plan: Plan, context: Context): Promise<Search> {
    if (net.places.length + net.transitions.length > LARGEST_NET) {
      throw new LimitReached(
        "size",
        `explicit search takes nets of at most ${grouped(LARGEST_NET)} places and transitions`,
      );
    }
    const sets = knownSets.get(net) ?? (await context.budget.complete(exclusiveSets(net)));
    knownSets.set(net, sets);
    return new Search(net, sets, plan, context, await Explorer.start(net, quickLayout(net, sets), plan, context));
  }

  private constructor(
    private readonly net: Net,
    private readonly sets: number[][],
    readonly plan: Plan,
    private readonly context: Context,
    public explorer: Explorer,
  ) {}

  get progress(): Progress {
    return { activity: "exploring", done: this.explorer.states, unit: "states" };
  }

  /** Does one slice, and tells whether the search is complete. `explorer` may be another afterwards. */
  async advance(): Promise<boolean> {
    if (this.overflow) await this.widen(this.overflow, this.explorer.states > EARLY_STATES);
    else if (!this.packing && this.explorer.states > MOST_STATES_IF_QUICK) await this.startOver();
    const { explorer } = this;
    const status = explorer.advance();
    if (status === "full") await this.context.budget.complete(explorer.store.growing());
    if (status === "overflow") {
      this.overflow = explorer.markingAt(explorer.overflowing);
      this.lookForPump(explorer.overflowing);
    } else if (status !== "done" && explorer.states >= this.nextLookForPump) {
      this.nextLookForPump = 4 * explorer.states;
      if (explorer.layout.fields.some(({ mayOverflow }) => mayOverflow)) this.lookForPump(explorer.states - 1);
    }
    return status === "done";
  }

  /** Starts over with fields that hold the successors of `marking`. */
  async widen(marking: Marking, late: boolean): Promise<void> {
    this.overflow = undefined;
    const packing = await this.openPacking();
    await this.context.budget.complete(packing.widen(fullestSuccessors(this.net, marking), late));
    await this.startOver();
  }

  /** Starts over, never to be shared among threads again. */
  async goOnAlone(): Promise<void> {
    this.keepsToOneThread = true;
    await this.startOver();
  }

  private async openPacking(): Promise<Packing> {
    const { net, sets, plan, context } = this;
    return (this.packing ??= await context.budget.complete(Packing.of(net, sets, plan.stubborn !== undefined)));
  }

  private async startOver(): Promise<void> {
    this.explorer.close();
    const layout = await this.context.budget.complete((await this.openPacking()).currentLayout());
    this.explorer = await Explorer.start(this.net, layout, this.plan, this.context);
  }

  close(): void {
    this.explorer.close();
  }

  private lookForPump(state: number): void {
    const run = this.pump ? undefined : runTo(this.explorer, state, LONGEST_RUN_FOR_PUMP);
    if (run) this.pump = findPump(this.net, run);
  }
}

function fullestSuccessors(net: Net, marking: Marking): Marking[] {
  return net.transitions.flatMap((transition, index) =>
    holdsIn(net, marking, enablingOf(transition))
      ? [fire(net, marking, { transition: index, outputs: transition.orSplit })]
      : [],
  );
}
