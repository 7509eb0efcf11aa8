import type { Column } from "../../engines/mining/log.js";

type NumberArray = Int16Array | Int32Array | Float64Array;

/** The array itself if it has this position, or else a larger copy. */
export function withRoomAt<Numbers extends NumberArray>(array: Numbers, position: number): Numbers {
  if (position < array.length) return array;
  const larger = new (array.constructor as new (length: number) => Numbers)(Math.max(1024, 2 * position));
  larger.set(array);
  return larger;
}

/** Fills `to` with the rows in `order`. A column ends with its last value, so rows past its end are missing, which is 0. */
export function gather<Numbers extends NumberArray>(from: Numbers, order: Int32Array, to: Numbers): Numbers {
  for (let event = 0; event < order.length; event++) to[event] = order[event] < from.length ? from[order[event]] : 0;
  return to;
}

/** A copy that does not keep alive the chunk of input from which a parser cut the text. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** A column as it is read. Each distinct text is cleaned and stored once. */
export class ColumnDraft implements Column {
  readonly values = [""];
  codes = new Int32Array(0);
  type?: string;
  private readonly known = new Map([["", 0]]);
  private lastText = "";
  private lastCode = 0;

  constructor(
    readonly name: string,
    private readonly clean?: (text: string) => string,
  ) {}

  set(row: number, text: string): void {
    const code = this.codeOf(text);
    if (row >= this.codes.length) this.codes = withRoomAt(this.codes, row);
    this.codes[row] = code;
  }

  codeOf(text: string): number {
    if (text === this.lastText) return this.lastCode;
    this.lastText = text;
    return (this.lastCode = this.known.get(text) ?? this.add(detached(text)));
  }

  private add(text: string): number {
    const value = this.clean?.(text) ?? text;
    const code = this.known.get(value) ?? this.values.push(value) - 1;
    this.known.set(text, code).set(value, code);
    return code;
  }
}
