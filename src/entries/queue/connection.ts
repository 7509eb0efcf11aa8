import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { InputError } from "../../base/errors.js";
import { DEFAULT_RECONNECT_SECONDS, type QueueOptions } from "../../tasks/queue.js";

const MILLISECONDS_BETWEEN_TRIES = 250;
/** A server that is silent for this long, even to a command that blocks, counts as lost. */
const SILENCE_MILLISECONDS = 15_000;
const MILLISECONDS_TO_SAY_GOODBYE = 2000;

/** The line to a server, which is tried again for a while when it is lost. Commands wait meanwhile. */
export class Connection {
  readonly redis: Redis;
  /** The server's host and port. No message holds more of the URL, which may have a password. */
  readonly address: string;
  /** Rejects once the server has been given up. */
  readonly lost: Promise<never>;
  private readonly blocking: Redis[] = [];
  private giveUp!: (error: Error) => void;
  private deadline?: NodeJS.Timeout;
  private reason = "it closed the connection";
  private closed = false;

  constructor(private readonly options: QueueOptions) {
    const { queue = "", reconnect = DEFAULT_RECONNECT_SECONDS } = options;
    if (!(reconnect > 0)) throw new InputError("--reconnect must be a number of seconds above 0");
    const url = parseUrl(queue);
    this.address = url.host;
    this.lost = new Promise((_, reject) => (this.giveUp = reject));
    this.lost.catch(() => undefined);
    this.redis = new Redis(url.href, {
      maxRetriesPerRequest: null,
      retryStrategy: () => MILLISECONDS_BETWEEN_TRIES,
      socketTimeout: SILENCE_MILLISECONDS,
      disconnectTimeout: 0,
    });
    this.redis.on("error", (error: NodeJS.ErrnoException) => {
      this.reason = error.code ?? error.message;
      // The server has answered, with a refusal that no retry would change.
      if (error.name === "ReplyError") this.giveUp(new InputError(`${this.subject} refuses: ${error.message}`));
    });
    this.redis.on("close", () => this.startDeadline(reconnect));
    this.redis.on("ready", () => {
      if (this.deadline) options.onNotice?.(`${this.subject} answers again`);
      clearTimeout(this.deadline);
      this.deadline = undefined;
    });
  }

  get subject(): string {
    return `the queue's server at ${this.address}`;
  }

  get isUp(): boolean {
    return this.redis.status === "ready";
  }

  /** A second connection, for commands that block. */
  forBlocking(): Redis {
    const redis = this.redis.duplicate().on("error", () => undefined);
    this.blocking.push(redis);
    return redis;
  }

  /** Hangs up, after some last commands if the server takes them promptly. What they would remove also expires. */
  async close(lastCommands: () => Promise<unknown>): Promise<void> {
    this.closed = true;
    clearTimeout(this.deadline);
    for (const redis of this.blocking) redis.disconnect();
    const patience = sleep(MILLISECONDS_TO_SAY_GOODBYE, undefined, { ref: false });
    if (this.isUp) await Promise.race([lastCommands().catch(() => undefined), patience]);
    this.redis.disconnect();
  }

  private startDeadline(seconds: number): void {
    if (this.closed || this.deadline) return;
    const silence = (): string => `${this.subject} does not answer (${this.reason})`;
    this.options.onNotice?.(`${silence()}; trying again for ${seconds} s`);
    const giveUp = (): void => this.giveUp(new InputError(`${silence()}; gave up after ${seconds} s (--reconnect)`));
    this.deadline = setTimeout(giveUp, Math.min(seconds * 1000, 2 ** 31 - 1));
  }
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An unescaped / ? or # in a password would make its start pass for the host and port.
  const isPlain = url && /^(\/\d*)?$/.test(url.pathname + url.search + url.hash) && isEscaped(url.href);
  if (!isPlain || !url.hostname || !/^rediss?:$/.test(url.protocol)) {
    throw new InputError(
      "--queue takes redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS; write / ? # % in a password as %2F %3F %23 %25",
    );
  }
  url.password ||= encodeURIComponent(process.env.SOUNDLY_QUEUE_PASSWORD ?? "");
  return url;
}

function isEscaped(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}
