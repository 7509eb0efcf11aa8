// Zone searches on scalable models, beside TChecker's tck-reach if `--peer tchecker=PATH` names it, and timed diagrams.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { check, explore, type Report } from "soundly";
import { type Row, type Suite, timed } from "../suite.js";

const TIMES_THE_PEER = 8;
const numbers = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

/** Fischer's mutual exclusion: many discrete states, few clocks. */
function fischer(size: number): string {
  const process = (id: number): string => `process:P${id}\nclock:1:x${id}
    location:P${id}:idle{initial:}\nlocation:P${id}:writing{invariant:x${id}<=10}\nlocation:P${id}:waiting\nlocation:P${id}:inside
    edge:P${id}:idle:writing:step{provided:turn==0 : do:x${id}=0}
    edge:P${id}:writing:waiting:step{do:x${id}=0;turn=${id}}
    edge:P${id}:waiting:writing:step{provided:turn==0 : do:x${id}=0}
    edge:P${id}:waiting:inside:step{provided:x${id}>10&&turn==${id}}
    edge:P${id}:inside:idle:step{do:turn=0}`;
  return ["system:fischer", "event:step", `int:1:0:${size}:0:turn`, ...numbers(size).map(process), ""].join("\n");
}

/** A token ring whose stations may hold the token longer when it comes early: few discrete states, many clocks. */
function ring(size: number): string {
  const lap = 50 * size;
  const station = (id: number): string => `process:S${id}\nclock:1:lap${id}\nclock:1:held${id}
    location:S${id}:idle{initial:}\nlocation:S${id}:late{invariant:held${id}<=20}\nlocation:S${id}:early{invariant:held${id}<=70}
    edge:S${id}:idle:late:take{provided:token==${id}&&lap${id}>=${lap} : do:lap${id}=0;held${id}=0}
    edge:S${id}:idle:early:take{provided:token==${id}&&lap${id}<${lap} : do:lap${id}=0;held${id}=0}
    edge:S${id}:late:idle:pass{provided:held${id}==20 : do:token=${(id % size) + 1}}
    edge:S${id}:early:idle:pass{provided:held${id}>=20 : do:token=${(id % size) + 1}}`;
  return ["system:ring", "event:take", "event:pass", `int:1:1:${size}:1:token`, ...numbers(size).map(station), ""].join(
    "\n",
  );
}

function parallelTasks(size: number): string {
  const flow = (from: string, to: string): string =>
    `<sequenceFlow id="${from}_${to}" sourceRef="${from}" targetRef="${to}"/>`;
  const branch = (id: number): string =>
    `<task id="t${id}" s:duration="${id}..${7 * id + 3}min"/>${flow("split", `t${id}`)}${flow(`t${id}`, "join")}`;
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:s="urn:soundly" id="all"><process id="process">
    <startEvent id="start"/><parallelGateway id="split"/><parallelGateway id="join"/><endEvent id="end"/>
    ${flow("start", "split")}${numbers(size).map(branch).join("")}${flow("join", "end")}</process></definitions>`;
}

function figuresOf({ effort = [], error }: Report): string {
  const { states = 0, bytes = 0 } = effort.find(({ method }) => method === "zones") ?? {};
  return error?.message ?? `${states} zones, ${(bytes / 2 ** 20).toFixed(1)} MB`;
}

async function search(name: string, content: string, peer: string | undefined): Promise<Row> {
  const { seconds, value } = await timed(() => explore({ name, content }));
  if (!peer) return { name, seconds, figures: figuresOf(value) };
  const theirs = await timed(
    () => Promise.resolve(execFileSync(peer, ["-a", "covreach", "-s", "bfs"], { input: content })),
    1,
  );
  const ratio = theirs.seconds / seconds;
  const target = { text: `${TIMES_THE_PEER} times TChecker`, met: ratio >= TIMES_THE_PEER };
  return { name, seconds, figures: `${figuresOf(value)}, ${ratio.toFixed(1)} times TChecker`, target };
}

async function diagram(name: string, content: string, most: number): Promise<Row> {
  const { seconds, value } = await timed(() => check(content));
  const worst = value.results.find(({ property }) => property === "worst-time")?.value;
  const target = { text: `under ${most} s`, met: seconds < most && worst !== undefined };
  return { name, seconds, figures: `worst time ${worst}, ${figuresOf(value)}`, target };
}

const suite: Suite = async function* ({ files, peers }) {
  yield search("Fischer, 9 processes", fischer(9), peers.tchecker);
  yield search("token ring, 20 stations", ring(20), peers.tchecker);
  for (const file of files.filter((path) => path.endsWith(".tck")))
    yield search(file, readFileSync(file, "utf8"), peers.tchecker);
  yield diagram("pizza with retry, BPMN", readFileSync("examples/timed/pizza-retry.bpmn", "utf8"), 0.5);
  yield diagram("8 parallel timed tasks, BPMN", parallelTasks(8), 2);
};

export default suite;
