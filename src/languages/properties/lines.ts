/** The properties of a file that has one a line, with comments and continued lines as in C. */
export function propertyLines(text: string): string[] {
  return text
    .replace(/("[^"\n]*")|\/\*[^]*?\*\/|\/\/.*/g, "$1")
    .replace(/\\[ \t]*\r?\n/g, " ")
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter((line) => line !== "");
}
