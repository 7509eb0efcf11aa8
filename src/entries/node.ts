import { createApi } from "../tasks/api.js";
import { nodeHost } from "./node-host.js";

export { moduleSimulator, programSimulator } from "./node-simulators.js";
export * from "./public.js";
export const { check, explore, info, convert, discover, align, compare, simulate, diff } = createApi(nodeHost);
