// Shares a search out over several memories and threads. This thread runs some of the shards, and workers the others.
import { unpackError } from "../../../base/errors.js";
import type { JobReply } from "../../../runtime/executor.js";
import type { Context, JobWorker } from "../../../runtime/platform.js";
import type { Slices } from "../inquiry.js";
import { Exchange } from "./exchange.js";
import { PARCEL_BYTES } from "./outboxes.js";
import type { Search } from "./search.js";
import { raiseFlags, Shard, type ShardOrder, type ShardReport, stepAll } from "./shard.js";
import { isNarrow, shardsFor, threadsFor } from "./sharding.js";
import { upTo } from "./state-code.js";

const STEPS_IN_SLICE = 16;
const MEGABYTE = 2 ** 20;

export interface Tally {
  /** For each entry of `wanted`, whether some state has one of its bits. */
  seen: boolean[];
  /** Of the whole space, unless all that was wanted has been seen before its end. */
  census: ShardReport["census"];
}

/**
 * Finishes in shards what `search` has begun. It gives undefined if `search` is to go on itself: because it ended while the
 * workers started, or has had to start over, with wider fields or on one thread.
 */
export async function* exploreInShards(
  search: Search,
  wanted: number[][],
  context: Context,
): Slices<Tally | undefined> {
  const { budget } = context;
  const threads = threadsFor(search, context);
  const count = shardsFor(search, context);
  const { explorer: lone } = search;
  const { net, layout, store } = lone;
  const exchange = Exchange.create(
    count,
    PARCEL_BYTES - (PARCEL_BYTES % store.recordBytes),
    wanted.length,
    threads > 1,
  );
  const [ownOrder, ...orders] = upTo(threads).map((thread): ShardOrder => {
    const own = upTo(count).filter((shard) => shard % threads === thread);
    return { net, layout: layout.data, plan: search.plan, wanted, exchange: exchange.data, own };
  });

  const share = Math.floor((budget.bytesLeft + lone.workspace.bytes) / threads);
  budget.claim(share * orders.length);
  const workers: JobWorker[] = [];
  const shards: Shard[] = [];
  try {
    const replies = orders.map((input) => {
      const worker = workers[workers.push(context.platform.startWorker!()) - 1];
      return worker
        .run({ kind: "explore-shards", input }, { timeout: Infinity, memory: share / MEGABYTE })
        .catch((death: unknown): JobReply => {
          exchange.stop();
          return { error: { name: "Error", message: `a worker thread died: ${String(death)}` } };
        });
    });
    await Shard.startAll(ownOrder, context, shards);
    while (!exchange.haveAllJoined && !exchange.isOver) {
      if ((await search.advance()) || search.pump || search.explorer !== lone) return undefined;
      yield search.progress;
    }
    shards[0].legacy = lone.records();
    const soFar = { ...lone.census(), states: 0n, bytes: 0 };
    raiseFlags(exchange, wanted, lone);
    search.close();

    const seen = (): boolean[] => wanted.map((_, flag) => exchange.isRaised(flag));
    let goesOnAlone = false;
    while (!exchange.isOver) {
      for (let step = 0; step < STEPS_IN_SLICE && !exchange.isOver; step++) stepAll(shards, exchange);
      if (wanted.length > 0 && seen().every(Boolean)) exchange.stop();
      const states = shards[0].explorer.states * count;
      goesOnAlone = threads > 1 && !exchange.isOver && isNarrow(shards[0].levels, states);
      if (goesOnAlone) exchange.stop();
      yield { activity: "exploring", done: states, unit: "states" };
    }
    const reports = [
      ...shards.map(({ report }) => report),
      ...(await Promise.all(replies)).flatMap((reply) => reportsIn(reply, context)),
    ];
    const overflow = reports.find((report) => report.overflow)?.overflow;
    if (!overflow && !goesOnAlone)
      return { seen: seen(), census: reports.map(({ census }) => census).reduce(addCensus, soFar) };
    for (const { explorer } of shards) explorer.close();
    await (overflow ? search.widen(overflow, true) : search.goOnAlone());
    return undefined;
  } finally {
    exchange.stop();
    for (const worker of workers) worker.stop();
    for (const { explorer } of shards) explorer.close();
    budget.release(share * orders.length);
  }
}

function reportsIn(reply: JobReply, { budget }: Context): ShardReport[] {
  if ("output" in reply) return reply.output as ShardReport[];
  // A worker knows only its own share of the memory limit.
  throw reply.error.limit === "memory" ? budget.memoryLimit() : unpackError(reply.error);
}

function addCensus(one: ShardReport["census"], other: ShardReport["census"]): ShardReport["census"] {
  return {
    states: one.states + other.states,
    edges: one.edges + other.edges,
    maxTokensInPlace: Math.max(one.maxTokensInPlace, other.maxTokensInPlace),
    maxTokensInMarking: Math.max(one.maxTokensInMarking, other.maxTokensInMarking),
    bytes: one.bytes + other.bytes,
  };
}
