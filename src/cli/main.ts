#!/usr/bin/env node
import { loadBundle } from "../entries/precompiled.js";

await loadBundle().bundle.runCommand(process.argv.slice(2));
