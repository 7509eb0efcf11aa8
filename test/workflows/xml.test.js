import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check, info } from "../../src/entries/node.js";
import { escapeXml } from "../../src/languages/xml/escape.js";
import { readXml } from "../../src/languages/xml/read.js";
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

test.each(["order.yawl", "loan.pnml"])("no damage to %s causes an internal error", async (name) => {
  const pieces = textOf(name).split(/(?=[<>"])|(?<=[>"])/);
  const position = fc.nat(pieces.length - 1);
  const edits = fc.array(
    fc.tuple(
      position,
      fc.oneof(
        position.map((at) => pieces[at]),
        fc.constantFrom("", "&", "<!--", "constructor"),
      ),
    ),
    { minLength: 1, maxLength: 3 },
  );
  const staysCalm = async (changes) => {
    const damaged = changes.reduce((all, [at, piece]) => all.with(at, piece), pieces).join("");
    const { error } = await info({ name, content: damaged }, { draw: true });
    expect(error?.message ?? "").not.toMatch(/internal error/);
  };
  await fc.assert(fc.asyncProperty(edits, staysCalm), { seed: 1, numRuns: 400 });
});
