export interface Position {
  line: number;
  column: number;
}

const BLOCK = 64;
const NEWLINE = 10;

/** A text, whose offsets it turns into lines and columns, both counted from 1. */
export class Lines {
  /** For each block of the text: the line that it begins in, and where that starts. No run of blank lines enlarges them. */
  private readonly numbers: Uint32Array;
  private readonly starts: Uint32Array;

  constructor(readonly text: string) {
    this.numbers = new Uint32Array(Math.floor(text.length / BLOCK) + 1);
    this.starts = new Uint32Array(this.numbers.length);
    for (let block = 0, line = 1, start = 0, end = text.indexOf("\n"); block < this.numbers.length; block++) {
      for (; end >= 0 && end < block * BLOCK; line++) end = text.indexOf("\n", (start = end + 1));
      this.numbers[block] = line;
      this.starts[block] = start;
    }
  }

  locate(offset: number): Position {
    const block = Math.floor(offset / BLOCK);
    let line = this.numbers[block];
    let start = this.starts[block];
    for (let at = block * BLOCK; at < offset; at++) {
      if (this.text.charCodeAt(at) !== NEWLINE) continue;
      line++;
      start = at + 1;
    }
    return { line, column: offset - start + 1 };
  }
}
