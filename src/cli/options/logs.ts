import { type Command, Option } from "commander";
import {
  ABSTRACTIONS,
  DATE_ORDERS,
  MINERS,
  MINING_DEFAULTS,
  MOVES,
  REPLAYERS,
  TIME_UNITS,
} from "../../engines/mining/options.js";
import { collect, parseNumber } from "./common.js";

const CHAIN_COMMANDS = ["check", "convert", "explore", "simulate", "compare"];

/** Adds those of this area's options that concern the command. */
export function addLogOptions(command: Command): void {
  const name = command.name();
  if (name === "ui" || name === "worker") return;
  addReadingOptions(command);
  const buildsChains = CHAIN_COMMANDS.includes(name);
  if (buildsChains || name === "discover") addDiscoveryOptions(command);
  if (buildsChains || name === "align") addReplayOptions(command);
  if (buildsChains) addChainOptions(command);
  if (name !== "check") return;
  command
    .option("--outcome <activity>", "how likely it is, and how long it takes; may be repeated", collect)
    .option("--after <activity>", "count the outcomes from this activity on");
}

const choice = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

function addReadingOptions(command: Command): void {
  command
    .optionsGroup("Reading a log:")
    .option("--case <column>", "the column that names the case")
    .option("--activity <column>", "the column that names the activity")
    .option("--timestamp <column>", "the column of times; DATE+TIME for two, none for the file's order")
    .option("--classifier <name>", "a classifier of the file, or keys whose values together name the activity")
    .option("--lifecycle <transitions>", "keep only these, such as complete")
    .option("--cost <column>", "the column of costs")
    .option("--separator <character>", "between the cells of a CSV file")
    .option("--encoding <name>", "such as windows-1252")
    .addOption(choice("--date-order <order>", "the order of day, month and year", DATE_ORDERS))
    .option("--time-zone <name>", "of times that name none, such as Europe/Berlin")
    .option("--ties <order>", "of CSV rows with equal times: file, reversed, or a column of numbers")
    .option("--skip-caseless", "leave out CSV rows that name no case");
}

function addDiscoveryOptions(command: Command): void {
  const number = (flags: string, description: string, usual: number): Command =>
    command.option(flags, `${description} (default: ${usual})`, parseNumber);
  command.optionsGroup("Mining a log:").addOption(choice("--miner <name>", "how to mine a model", MINERS));
  number("--noise <share>", "inductive: how rare an edge may be ignored", MINING_DEFAULTS.noise);
  number("--dependency <least>", "heuristics: the dependency threshold", MINING_DEFAULTS.dependency);
  number("--loop-threshold <least>", "heuristics: for loops of length one and two", MINING_DEFAULTS.loopThreshold);
  number("--relative-to-best <gap>", "heuristics: how far below the best arc", MINING_DEFAULTS.relativeToBest);
  number("--and-threshold <least>", "heuristics: for parallel arcs", MINING_DEFAULTS.andThreshold);
  number("--observations <N>", "heuristics: how often an arc must occur", MINING_DEFAULTS.observations);
  number("--horizon <N>", "transition-system: the past events in a state", MINING_DEFAULTS.horizon);
  command.addOption(choice("--abstraction <kind>", "transition-system: what a state keeps of them", ABSTRACTIONS));
}

function addReplayOptions(command: Command): void {
  command
    .optionsGroup("Replaying a log:")
    .addOption(choice("--replayer <name>", "how to align; auto is optimal and fastest", REPLAYERS))
    .option("--max-states <N>", `for one trace (default: ${MINING_DEFAULTS.maxStates}; none for auto)`, parseNumber)
    .option("--ban <activity>", "a-star: allow no model move on it; may be repeated", collect)
    .option("--replace <A=B>", "a-star: an event A may stand for the model's B; may be repeated", collect)
    .option("--swap <A=B>", "a-star: the events A, B may stand for the model's B, A; may be repeated", collect);
}

function addChainOptions(command: Command): void {
  command
    .optionsGroup("The Markov chain of a log:")
    .option("--ctmc", "in continuous time, with rates from the timestamps")
    .option("--endless", "without an end state")
    .addOption(choice("--time-unit <unit>", "of rates, time bounds and times (default: days)", Object.keys(TIME_UNITS)))
    .addOption(choice("--moves <which>", "the moves of an alignment that are steps (default: model)", MOVES));
}
