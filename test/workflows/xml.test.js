import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check } from "../../src/entries/node.js";
import { escapeXml } from "../../src/languages/xml/escape.js";
import { Lines } from "../../src/languages/lines.js";
import { readXml } from "../../src/languages/xml/read.js";
import { expectHandled, fuzz } from "../support/fuzz.js";
import { example } from "../support/product.js";

const textOf = (name) => String(example(name).content);

test("elements have local names, places, text and attributes", () => {
  const root = readXml(`<x:a x:id="1" id = '2&#10;&amp;lt;' xmlns:k="u">\r\n  <b>007 &lt;<![CDATA[<-->]]></b></x:a>`);
  expect([root.name, root.attribute("id"), root.attribute("k")]).toEqual(["a", "2\n&lt;", undefined]);
  expect(root.children).toMatchObject([{ name: "b", text: "007 <<-->", at: { line: 2, column: 3 } }]);
});

test("escaped text reads back as it was", () => {
  const readsBack = (text) => {
    const root = readXml(`<a b="[${escapeXml(text)}]">[${escapeXml(text)}]</a>`);
    expect([root.attribute("b"), root.text]).toEqual([`[${text}]`, `[${text}]`]);
  };
  const unit = fc.constantFrom(..."<>&\"' \t\n\r]#;aé😀", "&amp;", "--");
  fc.assert(fc.property(fc.string({ unit }), readsBack), { seed: 1 });
  expect(escapeXml("\0\ud800")).toBe("\ufffd\ufffd");
});

describe.each(["claim.yawl", "loan.pnml"])("%s, however it is saved", (name) => {
  const text = textOf(name).replace(/Check policy|Check credit/, "Prüfung à deux");
  const declaring = (encoding) => text.replace("UTF-8", encoding);
  const resultsOf = async (content) => {
    const { results, figures } = await check({ name: "model.xml", content }, { draw: true });
    return { results, figures };
  };

  test.each([
    ["with a byte-order mark", Buffer.from(`\ufeff${text}`)],
    ["as UTF-16", Buffer.from(`\ufeff${declaring("UTF-16")}`, "utf16le")],
    ["as big-endian UTF-16", Buffer.from(`\ufeff${declaring("UTF-16")}`, "utf16le").swap16()],
    ["as Latin-1", Buffer.from(declaring("ISO-8859-1"), "latin1")],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with prefixes", text.replace(/<(\/?)(?=\w)/g, "<$1ns:")],
    ["gzipped", gzipSync(text)],
  ])("%s", async (_, content) => {
    const expected = await resultsOf(text);
    expect(JSON.stringify(expected)).toContain("Prüfung à deux");
    expect(JSON.stringify(await resultsOf(content), withoutColumns)).toBe(JSON.stringify(expected, withoutColumns));
  });
});

const withoutColumns = (key, value) => (key === "column" ? undefined : value);

test.each([
  ["empty", " \n", /empty/, 1],
  ["cut off between tags", "<pnml>\n<net>\n<page>", /cut off/, 3],
  ["cut off in a tag", '<pnml>\n<net id="n', /cut off/, 2],
  ["mismatched", "<pnml>\n<net></page>\n</pnml>", /<\/net> was expected/, 2],
  ["with a broken comment", "<pnml>\n<!-- a -- b --></pnml>", /comment/, 2],
  ["with two roots", "<pnml/>\n<pnml/>", /second root/, 2],
  ["foreign", "<html/>", /root element is <html>/, 1],
  ["with entities", '<!DOCTYPE pnml [\n<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><pnml>&b;</pnml>', /entity/, 2],
  ["absurdly nested", `<pnml>\n${"<page>".repeat(20_000)}${"</page>".repeat(20_000)}</pnml>`, /nested more than/, 2],
])("a file that is %s is refused with its place", async (_, content, message, line) => {
  const { error } = await check({ name: "bad.pnml", content });
  expect(error).toMatchObject({ message: expect.stringMatching(message), line });
});

test("an offset has the line and column that counting gives", () => {
  const agrees = (lengths) => {
    const text = lengths.map((length) => "x".repeat(length)).join("\n");
    const lines = new Lines(text);
    for (let offset = 0; offset <= text.length; offset += 7) {
      const before = text.slice(0, offset).split("\n");
      expect(lines.locate(offset)).toEqual({ line: before.length, column: before.at(-1).length + 1 });
    }
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(0, 1, 62, 63, 64, 200)), agrees), { seed: 1, numRuns: 30 });
});

describe("no damage causes an internal error", () => {
  const briefly = { timeout: 0.5, draw: true };

  /** Copies that stay well-formed, and so get past the XML: a value or a whole line takes the place of another. */
  function rewiringsOf(text) {
    const parts = [/"[^"]*"|(?<=>)[^<\n]+(?=<)/g, /^ *<(?:[^<>]*\/|(\w+)\b.*<\/\1)>$/gm];
    const rewire = (changed, [kind, at, from]) => {
      const found = [...changed.matchAll(parts[kind])];
      const [{ 0: old, index }, [other]] = [at, from].map((choice) => found[choice % found.length]);
      const fits = old.startsWith('"') === other.startsWith('"');
      return fits ? changed.slice(0, index) + other + changed.slice(index + old.length) : changed;
    };
    const edits = fc.array(fc.noBias(fc.tuple(fc.nat(1), fc.nat(), fc.nat())), { minLength: 1, maxLength: 4 });
    const numRuns = 80 * (process.env.SOUNDLY_FUZZ ?? 1);
    return fc.sample(edits, { seed: 1, numRuns }).map((each) => each.reduce(rewire, text));
  }

  test.each([
    ["order.yawl", (content) => check({ name: "model.yawl", content }, briefly)],
    ["loan.pnml", (content) => check({ name: "model.pnml", content }, briefly)],
    ["loan-formulas.xml", (properties) => check(example("loan.pnml"), { properties })],
  ])("to %s", async (name, task) => {
    await fuzz(textOf(name), 150, task);
    await expectHandled(rewiringsOf(textOf(name)), task);
  });
});
