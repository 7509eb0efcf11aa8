// The build generates one of these modules from each grammar.
declare module "#parsers/*" {
  export function parse(text: string, options?: object): unknown;
}
