// Reports in SARIF 2.1.0, which code-scanning services show as annotations on the lines of a model.
import type { Finding, Location, Report, Result, Witness } from "../base/report.js";

type Level = "error" | "warning" | "note";

/** One thing to tell about one place. */
interface Alert extends Location {
  rule: string;
  level: Level;
  message: string;
  scope?: string;
  finding?: Finding;
}

const LEVELS: Record<Finding["severity"], Level> = { error: "error", warning: "warning", advice: "note" };
const LONGEST_RUN = 30;
const RULE_TEXTS = new Map([
  ["bad-input", "The file or a property could not be used"],
  ["reading", "Part of the file was read in a way that its author may not expect"],
  ["violated", "A property does not hold"],
  ["undecided", "A property could be neither proved nor refuted"],
]);

/** One run for all the Reports, as the text of a SARIF log. */
export function renderSarif(reports: Report[]): string {
  const alerts = reports.flatMap((report) => alertsOf(report).map((alert) => ({ alert, uri: uriOf(report.file) })));
  const rules = [...new Set(alerts.map(({ alert }) => alert.rule))];
  const run = {
    tool: { driver: { name: "soundly", rules: rules.map(ruleOf) } },
    columnKind: "utf16CodeUnits",
    artifacts: [...new Set(reports.map(({ file }) => uriOf(file)))].map((uri) => ({ location: { uri } })),
    results: alerts.map(({ alert, uri }) => resultOf(alert, uri, rules.indexOf(alert.rule))),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

/** A finding that several properties share is told once. */
function alertsOf({ error, warnings, findings = [], results }: Report): Alert[] {
  const alerts: Alert[] = [
    ...(error ? [{ ...error, rule: "bad-input", level: "error" as const }] : []),
    ...warnings.map((warning): Alert => ({ ...warning, rule: "reading", level: "warning" })),
    ...findings.map(alertOf),
    ...results.flatMap(alertsOfResult),
  ];
  const keyOf = ({ rule, scope, line, element, message }: Alert): string =>
    JSON.stringify([rule, scope, line, element, message]);
  return [...new Map(alerts.map((alert) => [keyOf(alert), alert])).values()];
}

function alertsOfResult({ property, scope, verdict, error, reason, advice, findings, witness }: Result): Alert[] {
  if (error) return [{ rule: "bad-input", level: "error", scope, message: `${property}: ${error.message}` }];
  if (verdict === "unknown") {
    return [
      {
        rule: "undecided",
        level: advice ? "note" : "warning",
        scope,
        message: `${property} is unknown${reason ? `: ${reason}` : ""}`,
      },
    ];
  }
  if (findings?.length) return findings.map(alertOf);
  if (verdict !== "violated") return [];
  const severity = advice ? "advice" : "error";
  return [alertOf({ code: "violated", severity, message: `${property} is violated`, elements: [], scope, witness })];
}

function alertOf(finding: Finding): Alert {
  const { code, severity, message, scope, line, column, elements, element = elements[0] } = finding;
  return { rule: code, level: LEVELS[severity], message, scope, line, column, element, finding };
}

function ruleOf(id: string): object {
  const text = RULE_TEXTS.get(id) ?? id[0].toUpperCase() + id.slice(1).replaceAll("-", " ");
  const help = `See "${id}" in soundly's docs/findings.md for a wrong and a right example.`;
  return { id, shortDescription: { text }, fullDescription: { text }, help: { text: help } };
}

function resultOf(
  { rule, level, message, scope, line = 1, column, element, finding }: Alert,
  uri: string,
  ruleIndex: number,
): object {
  const lines = [
    message,
    ...(finding?.witness?.steps.length ? [`Run: ${runOf(finding.witness)}`] : []),
    ...(finding?.repairs ?? []).map(
      ({ description, sound }) => `Repair: ${description}${sound ? " (makes it sound)" : ""}`,
    ),
  ];
  const fullyQualifiedName = [scope, element].filter((part) => part !== undefined).join("/");
  return {
    ruleId: rule,
    ruleIndex,
    level,
    // Brackets would make a link of a user's label, and braces a placeholder.
    message: {
      text: lines
        .join("\n")
        .replace(/[\\[\]]/g, "\\$&")
        .replace(/[{}]/g, "$&$&"),
    },
    locations: [
      {
        physicalLocation: { artifactLocation: { uri }, region: { startLine: line, startColumn: column } },
        logicalLocations: fullyQualifiedName
          ? [{ name: element ?? scope, fullyQualifiedName, kind: "element" }]
          : undefined,
      },
    ],
    properties: finding?.elements.length ? { elements: finding.elements } : undefined,
  };
}

function runOf({ steps }: Witness): string {
  const major = steps.filter(({ minor }) => !minor);
  const labels = (major.length > 0 ? major : steps).map(({ label }) => label);
  return [...(labels.length > LONGEST_RUN ? ["…"] : []), ...labels.slice(-LONGEST_RUN)].join(" → ");
}

/** A relative path stays relative, since that is how a service finds the file in its checkout. */
function uriOf(path: string): string {
  const [, drive, rest] = /^([A-Za-z]:(?=[\\/]))?(.*)$/s.exec(path.replace(/^(\.[\\/])+/, ""))!;
  const encoded = rest.split(/[\\/]/).map(encodeURIComponent).join("/");
  return drive ? `file:///${drive}${encoded}` : encoded.startsWith("/") ? `file://${encoded}` : encoded;
}
