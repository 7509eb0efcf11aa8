// Checking and repairing diagrams through the API, and a wide one through the command. It also takes the user's own .bpmn files.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { check, type Options, type Report } from "soundly";
import { bestRun } from "../command.js";
import { blockDiagram } from "../models/bpmn.js";
import { type Row, type Suite, timed } from "../suite.js";

const WARM_RUNS = 100;

const suite: Suite = async function* ({ files }) {
  const cases: [name: string, text: string][] = [
    ["claim-handling.bpmn, sound", readFileSync("examples/claim-handling.bpmn", "utf8")],
    ["shipping.bpmn, with two repairs", readFileSync("examples/shipping.bpmn", "utf8")],
    ["6 inclusive branches into a parallel join, with repairs", blockDiagram(6, 1, "inclusive", "parallel")],
  ];
  for (const [index, [name, text]] of cases.entries()) {
    const { seconds, value } = await timed(() => check(text, { untimed: true }), WARM_RUNS);
    const target = index === 0 ? { text: "under 5 ms", met: seconds < 0.005 } : undefined;
    yield { name, seconds, figures: value.results[0].verdict, target };
  }
  yield wholeProcess();
  const own = files.filter((file) => file.endsWith(".bpmn"));
  if (own.length > 0)
    for (const repairs of [false, true]) yield await collection(own, { repairs, untimed: true, timeout: 1 });
};
export default suite;

function wholeProcess(): Row {
  const folder = mkdtempSync(join(tmpdir(), "soundly-"));
  try {
    writeFileSync(join(folder, "wide.bpmn"), blockDiagram(20, 1));
    const { wall, cpu, stdout } = bestRun(["check", join(folder, "wide.bpmn")]);
    const figures = `${(JSON.parse(stdout) as Report).results[0].verdict}, ${cpu.toFixed(2)} s of CPU`;
    return {
      name: "20 parallel branches, whole process",
      seconds: wall,
      figures,
      target: { text: "under 0.5 s", met: wall < 0.5 },
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The faster of two passes for each file, so that loading code is not counted. */
async function collection(files: string[], options: Options): Promise<Row> {
  const contents = files.map((file) => readFileSync(file));
  const reports: Report[] = [];
  for (const content of contents) reports.push(await check(content, options));
  const times: number[] = [];
  for (const [index, content] of contents.entries())
    times.push(Math.min(reports[index].seconds!, (await check(content, options)).seconds!));
  times.sort((left, right) => left - right);
  const [median, slow] = [0.5, 0.95].map((share) => times[Math.floor(share * times.length)]);
  const offers = reports
    .filter(({ results }) => results[0]?.verdict === "violated")
    .map(({ results }) => (results[0].findings ?? []).flatMap(({ repairs = [] }) => repairs));
  const repaired = offers.filter((repairs) => repairs.length > 0).length;
  const cured = offers.filter((repairs) => repairs.some(({ sound }) => sound)).length;
  return {
    name: `median of ${files.length} files, ${options.repairs ? "with" : "without"} repairs`,
    seconds: median,
    figures: `95% within ${(slow * 1000).toFixed(0)} ms, ${offers.length} unsound${options.repairs ? `, ${repaired} repaired, ${cured} made sound` : ""}`,
    target: { text: "under 5 ms, 95% under 50 ms", met: median < 0.005 && slow < 0.05 },
  };
}
