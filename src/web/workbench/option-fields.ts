// The options that the workbench's form offers.
import { flagOf } from "../../base/option-checks.js";
import { DEFAULT_MEMORY_MEGABYTES, DEFAULT_TIMEOUT_SECONDS } from "../../base/options.js";
import type { Report } from "../../base/report.js";
import { DATE_ORDERS, MINERS } from "../../engines/mining/options.js";
import type { Options } from "../../languages/options.js";
import { type Markup, markup } from "../../report/markup.js";
import type { OpenDocument } from "./documents.js";

interface Field {
  name: keyof Options;
  label: string;
  /** What applies when the field is left empty. */
  usual: string;
  choices?: readonly string[];
  numeric?: boolean;
  applies?(document: OpenDocument): boolean;
}

const isLog = ({ kind }: OpenDocument): boolean => kind === "log";
const isTable = ({ notation }: OpenDocument): boolean => notation === "csv";
/** Whether a model with constants is run, which for `diff` is the second file. */
const runsModel = ({ kind, task, partner }: OpenDocument): boolean =>
  ["chain", "simulation"].includes(task === "diff" && partner ? partner.kind : kind);
const isRandom = (document: OpenDocument): boolean =>
  runsModel(document) || document.task === "simulate" || document.task === "compare";

const FIELDS: Field[] = [
  {
    name: "const",
    label: "Constants",
    usual: "such as N=5,p=0.1",
    applies: runsModel,
  },
  {
    name: "engine",
    label: "Engine",
    usual: "automatic",
    choices: ["exact", "sample"],
    applies: ({ kind, task }) => kind === "chain" && task === "check",
  },
  {
    name: "miner",
    label: "Miner",
    usual: "automatic",
    choices: MINERS,
    applies: (document) => isLog(document) && ["discover", "check"].includes(document.task),
  },
  { name: "case", label: "Case column", usual: "detected", applies: isTable },
  { name: "activity", label: "Activity column", usual: "detected", applies: isTable },
  { name: "timestamp", label: "Time column", usual: "detected", applies: isTable },
  { name: "dateOrder", label: "Date order", usual: "detected", choices: DATE_ORDERS, applies: isTable },
  { name: "timeZone", label: "Time zone", usual: "none", applies: isLog },
  { name: "ties", label: "Equal times", usual: "file, reversed or a column", applies: isTable },
  { name: "samples", label: "Runs", usual: "automatic", numeric: true, applies: isRandom },
  { name: "seed", label: "Seed", usual: "random", numeric: true, applies: isRandom },
  { name: "timeout", label: "Time limit (s)", usual: String(DEFAULT_TIMEOUT_SECONDS), numeric: true },
  { name: "memory", label: "Memory (MB)", usual: String(DEFAULT_MEMORY_MEGABYTES), numeric: true },
];

const fieldsFor = (document: OpenDocument): Field[] => FIELDS.filter(({ applies }) => applies?.(document) ?? true);

/** Whether a Report tells the user to set an option that the form has. */
export function callsForOption(document: OpenDocument, { error, results }: Report): boolean {
  const advice = [error?.message, ...results.flatMap((result) => [result.error?.message, result.reason])].join(" ");
  const flags = new Set(advice.match(/--[a-z-]+/g));
  return fieldsFor(document).some(({ name }) => flags.has(flagOf(name)));
}

export function optionFieldsHtml(document: OpenDocument): Markup {
  return markup`${fieldsFor(document).map(({ name, label, usual, choices, numeric }) => {
    const value = document.options[name] ?? "";
    const control = choices
      ? markup`<select name="${name}"><option value="">${usual}</option>${choices.map((choice) => markup`<option ${choice === value && "selected"}>${choice}</option>`)}</select>`
      : markup`<input name="${name}" value="${value}" placeholder="${usual}" inputmode="${numeric ? "decimal" : "text"}" autocomplete="off">`;
    return markup`<label><span>${label} <code class="aside">${flagOf(name)}</code></span>${control}</label>`;
  })}`;
}

/** The options that the user has set. The task itself refuses a bad value. */
export function optionsOf(document: OpenDocument): Options {
  const entries = fieldsFor(document).flatMap(({ name, numeric }) => {
    const value = document.options[name]?.trim();
    return value ? [[name, numeric ? Number(value) : value]] : [];
  });
  return Object.fromEntries(entries) as Options;
}
