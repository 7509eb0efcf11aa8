// Generated inputs for the browser's benchmark and tests.

/**
 * A sound BPMN diagram with its layout: a row of blocks, in each of which the parallel gateways `splitN` and `joinN`
 * enclose the tasks `upperN` and `lowerN`. A block has four nodes and five flows.
 */
export function blocksDiagram(blocks: number, name = (id: string): string => id): string {
  const places = new Map<string, { left: number; right: number; y: number }>();
  const [elements, drawings]: string[][] = [[], []];
  const node = (type: string, id: string, x: number, y: number, width: number, height = width): void => {
    places.set(id, { left: x - width / 2, right: x + width / 2, y });
    elements.push(`<${type} id="${id}" name="${name(id)}"/>`);
    const bounds = `x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}"`;
    drawings.push(`<bpmndi:BPMNShape id="${id}_di" bpmnElement="${id}"><dc:Bounds ${bounds}/></bpmndi:BPMNShape>`);
  };
  const flow = (from: string, to: string): void => {
    const id = `${from}-${to}`;
    const [source, target] = [places.get(from)!, places.get(to)!];
    const points = `<di:waypoint x="${source.right}" y="${source.y}"/><di:waypoint x="${target.left}" y="${target.y}"/>`;
    elements.push(`<sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}"/>`);
    drawings.push(`<bpmndi:BPMNEdge id="${id}_di" bpmnElement="${id}">${points}</bpmndi:BPMNEdge>`);
  };
  node("startEvent", "start", 160, 200, 36);
  for (let block = 0; block < blocks; block++) {
    const [split, upper, lower, join] = ["split", "upper", "lower", "join"].map((role) => role + block);
    const x = 260 + 380 * block;
    node("parallelGateway", split, x, 200, 50);
    node("task", upper, x + 140, 120, 100, 80);
    node("task", lower, x + 140, 280, 100, 80);
    node("parallelGateway", join, x + 280, 200, 50);
    flow(block === 0 ? "start" : `join${block - 1}`, split);
    for (const task of [upper, lower]) flow(split, task);
    for (const task of [upper, lower]) flow(task, join);
  }
  node("endEvent", "end", 260 + 380 * blocks, 200, 36);
  flow(`join${blocks - 1}`, "end");
  return `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
  xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:di="http://www.omg.org/spec/DD/20100524/DI" id="blocks" targetNamespace="urn:blocks">
<process id="process">\n${elements.join("\n")}\n</process>
<bpmndi:BPMNDiagram id="diagram"><bpmndi:BPMNPlane id="plane" bpmnElement="process">\n${drawings.join("\n")}\n</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>
</definitions>`;
}

/** A Petri net of independent switches, which has 2 ** count states. */
export function switchesNet(count: number): string {
  const switches = Array.from({ length: count }, (_, index) => {
    const ring = ["off", "raise", "on", "lower"].map((role) => role + index);
    const [off, raise, on, lower] = ring;
    const arcs = ring.map((from, step) => `<arc id="${from}-arc" source="${from}" target="${ring[(step + 1) % 4]}"/>`);
    return `<place id="${off}"><initialMarking><text>1</text></initialMarking></place><place id="${on}"/><transition id="${raise}"/><transition id="${lower}"/>${arcs.join("")}`;
  });
  return `<pnml><net id="switches" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="page">${switches.join("\n")}</page></net></pnml>`;
}

/** An XES log of about the given size, whose cases follow four variants. */
export function logOfSize(bytes: number): string {
  const event = (activity: string, minute: number): string =>
    `<event><string key="concept:name" value="${activity}"/><date key="time:timestamp" value="2024-03-01T10:0${minute}:00Z"/></event>`;
  const variants = ["ABCDF", "ACBDF", "ABCEF", "ACBEDF"].map((variant) => [...variant].map(event).join("\n"));
  const traces = Array.from(
    { length: Math.ceil(bytes / (variants.join("").length / variants.length + 60)) },
    (_, index) =>
      `<trace><string key="concept:name" value="case ${index}"/>${variants[index % variants.length]}</trace>`,
  );
  return `<log xes.version="1.0">\n${traces.join("\n")}\n</log>`;
}
