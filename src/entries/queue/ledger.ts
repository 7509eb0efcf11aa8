// What is kept on the server beside BullMQ's queue. Every key expires unless its owner renews it.
//
//   soundly:workers       sorted set: each worker, by the time at which it counts as gone
//   soundly:open:RUN      hash: the number of each job that the run still waits for, and how often it was started
//   soundly:replies:RUN   list: "NUMBER REPLY", for the run to take
//
// A reply is accepted only while its job is open, and closes it. So a job that ran twice is counted once, and one that
// was taken back, or whose run has gone, leaves nothing.
import type { Redis } from "ioredis";
import { version } from "../../../package.json";

export const PREFIX = "soundly";
/** Each version has a queue of its own, since the shape of a job may change with it. */
export const QUEUE_NAME = `jobs-${version}`;
export const TICK_MILLISECONDS = 500;
const WORKER_LEASE_MILLISECONDS = 5000;
const RUN_LEASE_MILLISECONDS = 30_000;

export interface WorkerEntry {
  id: string;
  version: string;
  threads: number;
}

const WORKERS = `${PREFIX}:workers`;
const openKey = (run: string): string => `${PREFIX}:open:${run}`;
const repliesKey = (run: string): string => `${PREFIX}:replies:${run}`;
const queueKey = (name: string): string => `${PREFIX}:${QUEUE_NAME}:${name}`;

/** The server's own clock, since those of the machines may differ. */
const NOW = `local time = redis.call("TIME") local now = time[1] * 1000 + math.floor(time[2] / 1000)`;
const ANNOUNCE = `${NOW}
  redis.call("ZREMRANGEBYSCORE", KEYS[1], 0, now)
  redis.call("ZADD", KEYS[1], now + ARGV[2], ARGV[1])
  redis.call("PEXPIRE", KEYS[1], ARGV[2])`;
const LIST_WORKERS = `${NOW} return redis.call("ZRANGEBYSCORE", KEYS[1], now, "+inf")`;
const COUNT_START = `
  if redis.call("HEXISTS", KEYS[1], ARGV[1]) == 0 then return 0 end
  return redis.call("HINCRBY", KEYS[1], ARGV[1], 1)`;
const REPLY = `
  if redis.call("HDEL", KEYS[1], ARGV[1]) == 0 then return end
  redis.call("RPUSH", KEYS[2], ARGV[1] .. " " .. ARGV[2])
  redis.call("PEXPIRE", KEYS[2], ARGV[3])`;
const TIDY = `if redis.call("EXISTS", KEYS[1], KEYS[2]) == 0 then redis.call("DEL", unpack(KEYS)) end`;
/** The two lists that hold jobs, and then what BullMQ keeps even for an empty queue. */
const QUEUE_KEYS = ["wait", "active", "id", "meta", "events", "marker", "stalled", "stalled-check"].map(queueKey);

export const jobId = (run: string, number: number): string => `${run}-${number}`;

export class Ledger {
  constructor(private readonly redis: Redis) {}

  async announce(worker: WorkerEntry): Promise<void> {
    await this.redis.eval(ANNOUNCE, 1, WORKERS, JSON.stringify(worker), WORKER_LEASE_MILLISECONDS);
  }

  async retire(worker: WorkerEntry): Promise<void> {
    await this.redis.zrem(WORKERS, JSON.stringify(worker));
  }

  async workers(): Promise<WorkerEntry[]> {
    return ((await this.redis.eval(LIST_WORKERS, 1, WORKERS)) as string[]).map((entry) => JSON.parse(entry));
  }

  async open(run: string, number: number): Promise<void> {
    const key = openKey(run);
    await Promise.all([this.redis.hsetnx(key, String(number), 0), this.redis.pexpire(key, RUN_LEASE_MILLISECONDS)]);
  }

  async renew(run: string): Promise<void> {
    await Promise.all([openKey(run), repliesKey(run)].map((key) => this.redis.pexpire(key, RUN_LEASE_MILLISECONDS)));
  }

  async withdraw(run: string, number: number): Promise<void> {
    await this.redis.hdel(openKey(run), String(number));
  }

  /** How often the job has been started, or undefined if it is not open. */
  async starts(run: string, number: number): Promise<number | undefined> {
    const starts = await this.redis.hget(openKey(run), String(number));
    return starts === null ? undefined : Number(starts);
  }

  /** Counts a start, and tells whether the job is still open. */
  async start(run: string, number: number): Promise<boolean> {
    return (await this.redis.eval(COUNT_START, 1, openKey(run), number)) !== 0;
  }

  async reply(run: string, number: number, reply: string): Promise<void> {
    await this.redis.eval(REPLY, 2, openKey(run), repliesKey(run), number, reply, RUN_LEASE_MILLISECONDS);
  }

  /** Waits a second at most. */
  async nextReply(run: string): Promise<{ number: number; reply: string } | undefined> {
    const [, entry] = (await this.redis.blpop(repliesKey(run), 1)) ?? [];
    const space = entry?.indexOf(" ");
    return entry ? { number: Number(entry.slice(0, space)), reply: entry.slice(space! + 1) } : undefined;
  }

  async isQueued(run: string, number: number): Promise<boolean> {
    return (await this.redis.exists(queueKey(jobId(run, number)))) === 1;
  }

  async forget(run: string): Promise<void> {
    await this.redis.del(openKey(run), repliesKey(run));
  }

  /** Removes the queue if it holds no job. The next job makes it anew. */
  async tidy(): Promise<void> {
    await this.redis.eval(TIDY, QUEUE_KEYS.length, ...QUEUE_KEYS);
  }
}
