import { LimitReached } from "../../../base/errors.js";
import type { Progress } from "../../../base/options.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { enablingOf, holdsIn } from "../conditions.js";
import type { Marking, Net } from "../net.js";
import { findPump, type Pump } from "../pump.js";
import { fire } from "../replay.js";
import { Explorer, type Plan } from "./explorer.js";
import { runTo } from "./graph.js";
import type { Layout } from "./layout.js";
import { Packing } from "./packing.js";

/** The most places and transitions that one compiled function can examine. */
const LARGEST_NET = 60_000;
/** Starting over costs little below this many states. */
const EARLY_STATES = 50_000;
const LONGEST_RUN_FOR_PUMP = 5000;

/** A search of a whole state space. It starts over with wider fields when a place overflows, and looks out for a pump. */
export class Search {
  /** Set once the net is proved unbounded. */
  pump?: Pump;
  private nextLookForPump = 0;

  static async start(net: Net, plan: Plan, context: Context): Promise<Search> {
    if (net.places.length + net.transitions.length > LARGEST_NET) {
      throw new LimitReached(
        "size",
        `explicit search takes nets of at most ${grouped(LARGEST_NET)} places and transitions`,
      );
    }
    const packing = new Packing(net, plan.stubborn !== undefined);
    return new Search(net, plan, context, packing, await Explorer.start(net, packing.layout, plan, context));
  }

  private constructor(
    private readonly net: Net,
    readonly plan: Plan,
    private readonly context: Context,
    private readonly packing: Packing,
    public explorer: Explorer,
  ) {}

  get layout(): Layout {
    return this.packing.layout;
  }

  get progress(): Progress {
    return { activity: "exploring", done: this.explorer.states, unit: "states" };
  }

  /** Does one slice, and tells whether the search is complete. `explorer` may be another afterwards. */
  async advance(): Promise<boolean> {
    const { explorer, layout } = this;
    const status = explorer.advance();
    if (status === "overflow") {
      this.lookForPump(explorer.overflowing);
      await this.widen(explorer.markingAt(explorer.overflowing), explorer.states > EARLY_STATES);
    } else if (status === "more" && explorer.states >= this.nextLookForPump) {
      this.nextLookForPump = 4 * explorer.states;
      if (layout.fields.some(({ mayOverflow }) => mayOverflow)) this.lookForPump(explorer.states - 1);
    }
    return status === "done";
  }

  /** Starts over with fields that hold the successors of `marking`. */
  async widen(marking: Marking, late: boolean): Promise<void> {
    this.packing.widen(fullestSuccessors(this.net, marking), late);
    this.explorer.close();
    this.explorer = await Explorer.start(this.net, this.layout, this.plan, this.context);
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
