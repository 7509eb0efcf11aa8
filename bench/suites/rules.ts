// The whole of the experiment of which the tests run a share: do the reduction rules ever change a verdict?
import { check } from "soundly";
import { type Suite, timed } from "../suite.js";

const NETS = 100_000;
const SEED = 1;

interface Experiments {
  experiment(
    count: number,
    seed: number,
  ): { sound: number; unsafe: number; tooLarge: number; fired: Map<string, number>; changed: unknown[] };
  checkedWrongly(task: typeof check, count: number, seed: number): Promise<{ witnesses: number; wrong: unknown[] }>;
}

const suite: Suite = async function* () {
  const source = new URL("../../test/workflows/experiment.js", import.meta.url);
  const { experiment, checkedWrongly } = (await import(source.href)) as Experiments;

  const reduced = await timed(() => Promise.resolve(experiment(NETS, SEED)), 1);
  const { sound, unsafe, tooLarge, fired, changed } = reduced.value;
  const firings = Array.from(fired, ([rule, nets]) => `${rule} ${nets}`).join(", ");
  yield {
    name: `${NETS} random workflows, reduced in three ways`,
    seconds: reduced.seconds,
    figures: `${changed.length} verdicts changed; ${sound} sound, ${unsafe} unsafe; ${tooLarge} more were too large; nets by rule: ${firings}`,
    target: { text: "none changed, each rule on 100", met: changed.length === 0 && Math.min(...fired.values()) >= 100 },
  };

  const checked = await timed(() => checkedWrongly(check, NETS, SEED), 1);
  const { witnesses, wrong } = checked.value;
  yield {
    name: `${NETS} random workflows, checked`,
    seconds: checked.seconds,
    figures: `${wrong.length} wrong; ${witnesses} witnesses replayed`,
    target: { text: "none wrong", met: wrong.length === 0 },
  };
};
export default suite;
