// Families of nets that scale, as PNML.

type Step = [id: string, inputs: string[], outputs: string[]];

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

function pnml(steps: Step[], tokens: Record<string, number>): string {
  const places = [...new Set(steps.flatMap(([, inputs, outputs]) => [...inputs, ...outputs]))];
  const arc = (source: string, target: string): string =>
    `<arc id="${source}-${target}" source="${source}" target="${target}"/>`;
  const elements = [
    ...places.map((id) => `<place id="${id}"><initialMarking><text>${tokens[id] ?? 0}</text></initialMarking></place>`),
    ...steps.flatMap(([id, inputs, outputs]) => [
      `<transition id="${id}"/>`,
      ...inputs.map((place) => arc(place, id)),
      ...outputs.map((place) => arc(id, place)),
    ]),
  ];
  const net = '<net id="net" type="http://www.pnml.org/version-2009/grammar/ptnet">';
  return `<pnml>${net}<page id="page">\n${elements.join("\n")}\n</page></net></pnml>\n`;
}

/** Ciardo and Tilgner's four production cells with `cards` cards each: cell 1 feeds 2 and 3, which feed 4. */
export function kanban(cards: number): string {
  const cells = upTo(4);
  const steps: Step[] = [
    ["enter", ["free1"], ["work1"]],
    ["divide", ["done1", "free2", "free3"], ["free1", "work2", "work3"]],
    ["assemble", ["done2", "done3", "free4"], ["free2", "free3", "work4"]],
    ["leave", ["done4"], ["free4"]],
    ...cells.flatMap((cell): Step[] => [
      [`pass${cell}`, [`work${cell}`], [`done${cell}`]],
      [`fail${cell}`, [`work${cell}`], [`redo${cell}`]],
      [`retry${cell}`, [`redo${cell}`], [`work${cell}`]],
    ]),
  ];
  return pnml(steps, Object.fromEntries(cells.map((cell) => [`free${cell}`, cards])));
}

/** Dining philosophers who take either fork first. There are 3^count states. */
export function philosophers(count: number): string {
  const steps = upTo(count).flatMap((n): Step[] => {
    const [left, right] = [`fork${n}`, `fork${(n % count) + 1}`];
    return [
      [`leftFirst${n}`, [`think${n}`, left], [`hasLeft${n}`]],
      [`rightFirst${n}`, [`think${n}`, right], [`hasRight${n}`]],
      [`thenRight${n}`, [`hasLeft${n}`, right], [`eat${n}`]],
      [`thenLeft${n}`, [`hasRight${n}`, left], [`eat${n}`]],
      [`finish${n}`, [`eat${n}`], [`think${n}`, left, right]],
    ];
  });
  return pnml(
    steps,
    Object.fromEntries(
      upTo(count).flatMap((n) => [
        [`think${n}`, 1],
        [`fork${n}`, 1],
      ]),
    ),
  );
}

/** A sound workflow of parallel branches, each of which drafts, reviews and perhaps reworks. There are 4^branches + 2 states. */
export function wideWorkflow(branches: number): string {
  const steps: Step[] = [
    ["fork", ["start"], upTo(branches).map((n) => `ready${n}`)],
    ...upTo(branches).flatMap((n): Step[] => [
      [`draft${n}`, [`ready${n}`], [`drafted${n}`]],
      [`review${n}`, [`drafted${n}`], [`reviewed${n}`]],
      [`rework${n}`, [`reviewed${n}`], [`ready${n}`]],
      [`accept${n}`, [`reviewed${n}`], [`accepted${n}`]],
    ]),
    ["join", upTo(branches).map((n) => `accepted${n}`), ["end"]],
  ];
  return pnml(steps, { start: 1 });
}
