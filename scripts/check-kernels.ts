// Type-checks the kernels with their own compiler: tsc does not tell i32 from i64.
import { compileKernel, kernels } from "./kernels.js";

for (const kernel of kernels) await compileKernel(kernel, ["--noEmit", "--optimizeLevel", "0"]);
