// Reading, reducing and judging large structured workflows.
import { check } from "soundly";
import { structuredWorkflow, yawlFile } from "../models/yawl.js";
import { type Suite, timed } from "../suite.js";

const suite: Suite = async function* () {
  for (const isImplicit of [true, false]) {
    let earlier = 0;
    for (const tasks of [10_000, 100_000]) {
      const text = yawlFile(structuredWorkflow(tasks), isImplicit);
      const { seconds, value } = await timed(() => check(text, { property: ["sound"] }));
      const reducing = value.effort!.find(({ method }) => method === "reduction")!.seconds;
      const growth = earlier ? `, ${(seconds / earlier).toFixed(1)} times the smaller` : "";
      yield {
        name: `${tasks} tasks, ${isImplicit ? "implicit" : "explicit"} conditions`,
        seconds,
        figures: `${(text.length / 1e6).toFixed(1)} MB, ${value.results[0].verdict}, ${reducing.toFixed(2)} s reducing${growth}`,
        target: earlier ? { text: "under 5 s", met: seconds < 5 } : undefined,
      };
      earlier = seconds;
    }
  }
};
export default suite;
