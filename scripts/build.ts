import { buildKernels } from "./kernels.js";
import { buildForNode } from "./node.js";
import { buildParsers } from "./parsers.js";

buildParsers();
await buildKernels();
await buildForNode();
