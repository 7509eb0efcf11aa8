// Jobs and replies on the server. V8's own format keeps all that postMessage keeps: typed arrays, Maps, bigints,
// Infinity. It holds data alone. The plain classes are used because v8.serialize gives views of a shared buffer.
import { Deserializer, Serializer } from "node:v8";
import type { Job, JobLimits, JobReply } from "../../runtime/executor.js";

/** The data of a BullMQ job. */
export interface Envelope {
  run: string;
  /** Counts the jobs of the run. */
  number: number;
  /** An Order in base64, since BullMQ stores JSON. */
  order: string;
}

export interface Order {
  job: Job;
  limits: JobLimits;
}

export function encode(value: Order | JobReply): string {
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer().toString("base64");
}

export function decode<Value extends Order | JobReply>(text: string): Value {
  const deserializer = new Deserializer(Buffer.from(text, "base64"));
  deserializer.readHeader();
  return deserializer.readValue() as Value;
}
