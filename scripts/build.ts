import { buildKernels } from "./kernels.js";
import { buildForNode } from "./node.js";
import { buildParsers } from "./parsers.js";
import { buildForWeb } from "./web.js";

buildParsers();
await buildKernels();
await Promise.all([buildForNode(), buildForWeb()]);
