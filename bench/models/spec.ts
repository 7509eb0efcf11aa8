// Families of nets as .spec text.

type Move = [from: string[], to: string[], more?: string];

/** `init` gives a constraint, such as "= 1", to each variable that does not start at 0. */
function specFile(moves: Move[], init: Record<string, string>, target: string): string {
  const variables = [...new Set(moves.flatMap(([from, to]) => [...from, ...to]))];
  const rules = moves.map(([from, to, more]) => {
    const lost = from.filter((name) => !to.includes(name)).map((name) => `${name}' = ${name} - 1`);
    const gained = to.filter((name) => !from.includes(name)).map((name) => `${name}' = ${name} + 1`);
    return `${from.map((name) => `${name} >= 1`).join(", ")} -> ${[...lost, ...gained, ...(more ? [more] : [])].join(", ")};`;
  });
  const start = variables.map((name) => `${name} ${init[name] ?? "= 0"}`).join(", ");
  return ["vars", variables.join(" "), "rules", ...rules, "init", start, "target", target].join("\n");
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** Philosophers who take either fork first, with 3^count markings. The target is two neighbours eating. */
export function philosophers(count: number): string {
  const moves = upTo(count).flatMap((seat): Move[] => {
    const [think, eat, left, right] = [`think${seat}`, `eat${seat}`, `fork${seat}`, `fork${(seat + 1) % count}`];
    return [
      [[think, left], [`hasLeft${seat}`]],
      [[think, right], [`hasRight${seat}`]],
      [[`hasLeft${seat}`, right], [eat]],
      [[`hasRight${seat}`, left], [eat]],
      [[eat], [think, left, right]],
    ];
  });
  const init = upTo(count).flatMap((seat) => [`think${seat}`, `fork${seat}`].map((name) => [name, "= 1"]));
  return specFile(moves, Object.fromEntries(init), "eat0 >= 1, eat1 >= 1");
}

/** Any number of clients go through stages in turn, each of which admits a few and may lose a permit. */
export function guardedStages(stages: number, permits: number, wanted: number): string {
  const moves = upTo(stages).flatMap((stage): Move[] => [
    [[`queue${stage}`, `permit${stage}`], [`busy${stage}`]],
    [[`busy${stage}`], [`queue${stage + 1}`, `permit${stage}`]],
    [[`busy${stage}`], [`queue${stage}`]],
  ]);
  const init = Object.fromEntries(upTo(stages).map((stage) => [`permit${stage}`, `= ${permits}`]));
  return specFile(moves, { ...init, queue0: ">= 1" }, `busy${stages - 1} >= ${wanted}`);
}

/** Any number of caches hold a line, at one of several degrees of staleness. A write invalidates them all at once. */
export function broadcastCaches(degrees: number): string {
  const copies = upTo(degrees).map((degree) => `copy${degree}`);
  const invalidate = `stale' = stale + ${copies.join(" + ")}, ${copies.map((copy) => `${copy}' = 0`).join(", ")}`;
  const moves: Move[] = [
    [
      ["invalid", "bus"],
      ["copy0", "bus"],
    ],
    ...copies.slice(1).map((copy, before): Move => [[copies[before]], [copy]]),
    [["invalid", "bus"], ["dirty"], invalidate],
    [["dirty"], ["invalid", "bus"]],
    [["stale"], ["invalid"]],
  ];
  return specFile(moves, { invalid: ">= 1", bus: "= 1" }, copies.map((copy) => `dirty >= 1, ${copy} >= 1`).join("\n"));
}
