import { loadBundle } from "./precompiled.js";

await loadBundle().bundle.serveJobs();
