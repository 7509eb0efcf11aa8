import type { JobTable } from "../job-table.js";

export const jobs: JobTable = {};
