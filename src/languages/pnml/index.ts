export { read } from "./read.js";
export { write } from "./write.js";
