// Saves the bundle's bytecode. V8 compiles a function when it first runs, so some usual commands run first.
import { writeFileSync } from "node:fs";
import { bytecodePath, loadBundle } from "../src/entries/precompiled.js";

const USUAL_COMMANDS = [
  ["check", "examples/order.yawl", "examples/claim.yawl", "examples/loan.pnml", "examples/shipping.bpmn"],
  ["check", "examples/timed/mutex.tck", "--json"],
  ["check", "examples/approval.pm", "-p", 'P=? [ F "paid" ]', "--engine", "sample", "--samples", "1000"],
  ["align", "examples/loans.csv", "examples/loans.pnml", "--json"],
  ["explore", "examples/loan.pnml", "--json"],
];

const { bundle, script } = loadBundle(false);
for (const args of USUAL_COMMANDS) await bundle.runCommand([...args, "--threads", "1"]);
writeFileSync(bytecodePath(), script.createCachedData());
process.exitCode = 0;
