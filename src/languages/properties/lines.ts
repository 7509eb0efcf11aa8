/** The properties of a file that has one a line, with comments as in C. */
export function propertyLines(text: string): string[] {
  return text
    .replace(/("[^"\n]*")|\/\*[^]*?\*\/|\/\/.*/g, "$1")
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter((line) => line !== "");
}
