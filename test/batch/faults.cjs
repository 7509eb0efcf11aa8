// Loaded into every thread through NODE_OPTIONS. A worker thread then meets the fate that a file's name tells.
const { appendFileSync, existsSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { parentPort } = process.getBuiltinModule("node:worker_threads");

// HEAVY_LOG names a file that tells of threads and of the queue's libraries.
const log = (line) => process.env.HEAVY_LOG && appendFileSync(process.env.HEAVY_LOG, `${line}\n`);
process.on("exit", () => Object.keys(require.cache).some((path) => /bullmq|ioredis/.test(path)) && log("queue"));

/** A thread that comes to its job number HOLD_AT says so in a file, and waits while the file HOLD_FILE exists. */
function hold() {
  writeFileSync(`${process.env.HOLD_FILE}-reached`, "");
  while (existsSync(process.env.HOLD_FILE)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
}

if (parentPort) {
  log("thread");
  let jobs = 0;
  const listen = parentPort.on.bind(parentPort);
  parentPort.on = (event, listener) =>
    listen(event, (message) => {
      const name = message?.job?.input?.name ?? "";
      if (name.includes("kills-thread")) process.exit(7);
      if (name.includes("kills-process")) process.kill(process.pid, "SIGKILL");
      while (name.includes("hangs"));
      if (message?.job && ++jobs === Number(process.env.HOLD_AT)) hold();
      listener(message);
    });
}
