import { LimitReached } from "../../../base/errors.js";
import type { Progress } from "../../../base/options.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { enablingOf, holdsIn } from "../conditions.js";
import type { Marking, Net } from "../net.js";
import { findPump, type Pump } from "../pump.js";
import { fire } from "../replay.js";
import { Explorer, type Watches } from "./explorer.js";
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

  static async start(net: Net, watches: Watches, context: Context): Promise<Search> {
    if (net.places.length + net.transitions.length > LARGEST_NET) {
      throw new LimitReached(
        "size",
        `explicit search takes nets of at most ${grouped(LARGEST_NET)} places and transitions`,
      );
    }
    const packing = new Packing(net);
    return new Search(net, watches, context, packing, await Explorer.start(net, packing.layout, watches, context));
  }

  private constructor(
    private readonly net: Net,
    private readonly watches: Watches,
    private readonly context: Context,
    private readonly packing: Packing,
    public explorer: Explorer,
  ) {}

  get progress(): Progress {
    return { activity: "exploring", done: this.explorer.states, unit: "states" };
  }

  /** Does one slice, and tells whether the search is complete. `explorer` may be another afterwards. */
  async advance(): Promise<boolean> {
    const { explorer, net, packing } = this;
    const status = explorer.advance();
    if (status === "overflow") {
      this.lookForPump(explorer.overflowing);
      packing.widen(fullestSuccessors(net, explorer.markingAt(explorer.overflowing)), explorer.states > EARLY_STATES);
      explorer.close();
      this.explorer = await Explorer.start(net, packing.layout, this.watches, this.context);
    } else if (status === "more" && explorer.states >= this.nextLookForPump) {
      this.nextLookForPump = 4 * explorer.states;
      if (packing.layout.fields.some(({ mayOverflow }) => mayOverflow)) this.lookForPump(explorer.states - 1);
    }
    return status === "done";
  }

  close(): void {
    this.explorer.close();
  }

  private lookForPump(state: number): void {
    const run = this.pump ? undefined : this.explorer.runTo(state, LONGEST_RUN_FOR_PUMP);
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
