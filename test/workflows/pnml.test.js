import { describe, expect, test } from "vitest";
import { check, info } from "../../src/entries/node.js";
import { read } from "../../src/languages/pnml/index.js";
import { answers } from "../support/product.js";
import { pnml } from "./sketch.js";

const text = (label, value) => `<${label}><text>${value}</text></${label}>`;
const arc = (source, target, content = "", more = "") =>
  `<arc source="${source}" target="${target}" ${more}>${content}</arc>`;
const NODES = '<place id="p"/><place id="q"/><transition id="t"/>';
const STEP = NODES + arc("p", "t") + arc("t", "q");
const modelsOf = async (file) => (await read({ text: async () => file })).nets();
const modelOf = async (...pieces) => (await modelsOf(pnml(...pieces)))[0];
const onP = (weight) => [{ place: 0, weight }];

describe("dialects", () => {
  test.each([
    ["the standard's weight", arc("p", "t", text("inscription", 3)), { consume: onP(3) }],
    ["PIPE's weight", arc("p", "t", "<inscription><value>Default,2</value></inscription>"), { consume: onP(2) }],
    ["TAPAAL's weight", arc("p", "t", "", 'type="timed" inscription="[0,inf)" weight="4"'), { consume: onP(4) }],
    ["parallel arcs", arc("t", "p") + arc("t", "p"), { produce: onP(2) }],
    ["ProM's reset", arc("p", "t", text("arctype", "reset")), { consume: [], reset: [0] }],
    ["Yasper's reset", arc("t", "p", text("type", "reset")), { produce: [], reset: [0] }],
    ["ProM's inhibitor", arc("p", "t", text("arctype", "inhibitor") + text("inscription", 2)), { inhibit: onP(2) }],
    ["PIPE's inhibitor", arc("p", "t", '<type value="inhibitor"/>'), { consume: [], inhibit: onP(1) }],
    ["TAPAAL's inhibitor", arc("p", "t", "", 'type="tapnInhibitor"'), { inhibit: onP(1) }],
    ["an inhibitorArc", '<inhibitorArc source="p" target="t"/>', { inhibit: onP(1) }],
    ["a read arc", arc("p", "t", text("type", "read")), { consume: onP(1), produce: onP(1) }],
    [
      "a reference on a page",
      `<page><page><referencePlace id="r" ref="p"/>${arc("r", "t")}</page></page>`,
      { consume: onP(1) },
    ],
  ])("%s", async (_, arcs, expected) => {
    expect((await modelOf(NODES, arcs)).net.transitions).toMatchObject([expected]);
  });

  test("silent transitions have no label", async () => {
    const silent = '<transition id="s"><toolspecific tool="ProM" activity="$invisible$"/></transition>';
    const { net } = await modelOf(silent, `<transition id="t">${text("name", "Pay &amp; go")}</transition>`);
    expect(net.transitions.map(({ label }) => label)).toEqual([undefined, "Pay & go"]);
  });

  test("a subprocess is a net of its own, also inside a module", async () => {
    const models = await modelsOf(
      `<pnml><module><net>${STEP}<page id="t"><net>${STEP}</net></page></net></module></pnml>`,
    );
    expect(models.map(({ scope, net }) => [scope, net.places.length])).toEqual([
      [undefined, 2],
      ["t", 2],
    ]);
  });
});

describe("markings", () => {
  const finals = (...markings) =>
    `<finalmarkings>${markings.map((each) => `<marking>${each}</marking>`).join("")}</finalmarkings>`;
  const on = (place, tokens) => `<place idref="${place}"><text>${tokens}</text></place>`;

  test.each([
    ["none", "", [0, 1]],
    ["an empty one", finals(""), [0, 1]],
    ["an all-zero one", finals(on("p", 0)), [0, 1]],
    ["a given one", finals(on("q", 2)), [0, 2]],
  ])("without tokens the source is marked; the final marking is %s", async (_, final, expected) => {
    const { net, completion } = await modelOf(STEP, final);
    expect([net.initial, completion.final]).toEqual([[1, 0], expected]);
  });

  test("any of several final markings completes the net", async () => {
    const choice = `${STEP}<place id="r"/><transition id="u"/>${arc("p", "u")}${arc("u", "r")}`;
    expect(answers(await check(pnml(choice, finals(on("q", 1), on("r", 1))))).sound).toBe("holds");
    expect(answers(await check(pnml(choice, finals(on("q", 1))))).sound).toBe("violated");
  });

  test.each([
    [1, "holds"],
    [2, "violated"],
  ])("of several sinks, one gets %i", async (tokens, verdict) => {
    const verdicts = answers(await check(pnml(STEP, '<place id="r"/>', arc("t", "r", text("inscription", tokens)))));
    expect(verdicts).toMatchObject({ "option-to-complete": "holds", "proper-completion": verdict });
  });

  test("a net without an end has other usual properties", async () => {
    const cycle = pnml(
      `<place id="p">${text("initialMarking", 2)}</place><transition id="t"/>`,
      arc("p", "t"),
      arc("t", "p"),
    );
    const expected = { "no-deadlock": "holds", "no-dead-tasks": "holds", safe: "violated", live: "holds" };
    expect(answers(await check(cycle))).toEqual(expected);
    expect(answers(await info(cycle))).toEqual({ places: 1, transitions: 1, arcs: 2, tokens: 2 });
  });
});

test.each([
  [arc("p", "ghost"), /target of an arc is 'ghost'/],
  ['<referencePlace id="a" ref="b"/><referencePlace id="b" ref="a"/>', /leads to no place/],
  [arc("p", "q"), /joins two places/],
  [arc("p", "t", text("inscription", 0)), /at least 1/],
  [arc("p", "t", text("inscription", "1,5")), /whole number/],
  [arc("p", "t", text("inscription", 2 ** 31)), /whole number up to/],
  [arc("p", "t", text("arctype", "transport")), /type 'transport' are not supported/],
  [arc("p", "t", "", 'inscription="[2,5]"'), /timed arcs/],
  [arc("p", "t", "<hlinscription/>"), /coloured/],
  [`<place id="r">${text("initialMarking", -1)}</place>`, /whole number/],
  ['<place id="r"><capacity><value>3</value></capacity></place>', /capacity/],
  ['<transition id="t"/>', /'t' is used twice/],
  ['<referencePlace id="a" ref="b"/><referencePlace id="b" ref="a"/>', /leads to no place/],
  ['<finalmarkings><marking><place idref="t"/></marking></finalmarkings>', /'t', which is no place/],
])("%s is refused with its place", async (piece, message) => {
  expect((await check(pnml(NODES, piece))).error).toMatchObject({ message: expect.stringMatching(message), line: 4 });
});
