import type { Inquiry, Slices } from "../inquiry.js";
import { type CoverSearch, SLICE_EFFORT } from "./search.js";

/** Until the net is known to be infinite, the exact methods are more likely to answer, and get these turns. */
const TURNS_PASSED = 3;

/** Cuts a search, and the work around it, into slices of even effort. */
export class Pace {
  slices = 0;
  private effort = 0;

  constructor(
    private readonly search: CoverSearch,
    private readonly activity: string,
    private readonly inquiry: Inquiry,
  ) {}

  /** Accounts for these efforts, and for the kernel's since the last call. */
  async *spend(efforts: Iterable<number>): Slices {
    for (const effort of efforts) {
      if ((this.effort += effort + this.search.takeWork()) < SLICE_EFFORT) continue;
      this.effort = 0;
      this.slices++;
      yield { activity: this.activity, done: this.search.expanded, unit: "markings" };
      const { isAlone, pump, net } = this.inquiry;
      const isNeeded = isAlone || pump || net.atLeast?.length;
      for (let turn = 0; !isNeeded && turn < TURNS_PASSED; turn++) yield undefined;
    }
  }
}
