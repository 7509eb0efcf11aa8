import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { check, convert, info } from "../../src/entries/node.js";
import { fuzz } from "../support/fuzz.js";
import { answers, example } from "../support/product.js";
import { table, written } from "./support.js";

const csv = (content) => ({ name: "log.csv", content });
const asCsv = async (input, options) =>
  (await written((output) => convert(input, { ...options, to: "csv", output }))).text;
const traces = async (input, options) => {
  const report = await info(input, options);
  return report.error ?? table(report, "Most frequent").rows.map(([cases, trace]) => `${cases}: ${trace}`);
};

const ROWS = [
  ["Case ID", "Activity", "Timestamp"],
  ["1", "Prüfen, später", "2024-02-13 15:30:00"],
  ["NA", "Öffnen für Käufer", "2024-01-02 09:00:00"],
  ["1", "Öffnen für Käufer", "2024-02-01 00:05:00"],
];
const spell = (rows, separator = ",", newline = "\n") =>
  rows
    .map((row) => row.map((cell) => (cell.includes(separator) ? `"${cell}"` : cell)).join(separator) + newline)
    .join("");
const dated = (...dates) => spell(ROWS.map((row, index) => (index === 0 ? row : [row[0], row[1], dates[index - 1]])));
const CLEAN = `case:concept:name,concept:name,time:timestamp
1,Öffnen für Käufer,2024-02-01T00:05:00.000+00:00
1,"Prüfen, später",2024-02-13T15:30:00.000+00:00
NA,Öffnen für Käufer,2024-01-02T09:00:00.000+00:00
`;

describe("CSV", () => {
  test.each(
    Object.entries({
      plain: spell(ROWS),
      "semicolons and CRLF": spell(ROWS, ";", "\r\n"),
      "tabs and bare CR": spell(ROWS, "\t", "\r"),
      "a title and empty rows": `Export of cases\n\n${spell(ROWS).replace(/\n/g, "\n,,\n")}`,
      "a total and a second header": `${spell([...ROWS, ROWS[0]])}Total,,\n`,
      "no last line break": spell(ROWS).trim(),
      "padded cells": spell(ROWS, " ; "),
      "a byte-order mark": Buffer.from(`\ufeff${spell(ROWS)}`),
      "UTF-16": Buffer.from(`\ufeff${spell(ROWS)}`, "utf16le"),
      "accents as separate marks": spell(ROWS).normalize("NFD"),
      "Latin-1": Buffer.from(spell(ROWS), "latin1"),
      gzip: gzipSync(spell(ROWS)),
      "day first": dated("13/02/2024 15:30", "02/01/2024 9:00", "01/02/2024 0:05"),
      "month first": dated("2/13/24 3:30 PM", "1/2/24 9:00 AM", "2/1/24 12:05 AM"),
      dots: dated("13.2.24 15:30", "2.1.24 9:00", "1.2.24 0:05"),
      "month names": dated("13-Feb-2024 15:30", "January 2nd, 2024 09:00", "Thu, 01 Feb 2024 00:05:00"),
      "German months": dated("13. Februar 2024 um 15:30", "2. Jän. 2024, 09:00", "01. Feb 24 00:05"),
      "Romance months": dated("13 févr. 2024, 15:30", "2 de enero de 2024 a las 9:00 a. m.", "1 fev 2024 0:05"),
      "Slavic months": dated("13 lutego 2024 15:30", "2 января 2024 г., 9:00", "1. února 2024 v 0:05"),
      "Nordic times": dated("13.2.2024 klo 15.30.00", "02.01.2024, 09.00.00", "1. feb. 2024 kl. 00.05"),
      "East Asian dates": dated("2024. 2. 13 오후 3:30:00", "2024年1月2日 9:00", "2024/2/1 上午 12:05:00"),
      "Spanish names": spell(ROWS).replace(/.*/, "ID del caso,Actividad,Fecha"),
      "serial dates": dated("45335.6458333333", "45293.375", "45323.0034722222"),
      "seconds since 1970": dated("1707838200", "1704186000", "1706745900"),
      "milliseconds since 1970": dated("1707838200000", "1704186000000", "1706745900000"),
      "digits alone": dated("20240213153000", "20240102090000", "202402010005"),
      "times from databases": dated("13-FEB-24 03.30.00.000000 PM", "2024-01-02-09.00.00", "01FEB2024:00:05:00"),
      "dots in times": dated("13-02-2024:15.30", "02-01-2024:09.00", "01-02-2024:00.05"),
      "times from programs": dated(
        "Tue Feb 13 15:30:00 UTC 2024",
        "Tue Jan 02 2024 09:00:00 GMT+0000 (Coordinated Universal Time)",
        "2024-02-01T00:05Z[UTC]",
      ),
      "a declared separator": `sep=^\r\n${spell(ROWS, "^", "\r\n")}`,
      "ids kept as text": spell(ROWS).replace(/^1/gm, '="1"'),
      "spaces before quotes": spell(ROWS, ";").replace(/;([^;\n]+)/g, '; "$1"'),
      "subtotals that count": `${spell(ROWS)}1 Total,2,\n,Total,\nGrand Total,3,3\n`,
      "a rule and remarks": `${spell(ROWS).replace("\n", "\n--,--,--\n")}\n(3 rows affected)\nPrinted: 2024,,\n`,
      "date and time apart": spell(ROWS, ";")
        .replace("Timestamp", "Date;Time")
        .replace(/(\d) (\d)/g, "$1;$2"),
      "an unusual name for the time": spell(ROWS).replace("Timestamp", "Wann"),
    }),
  )("reads the same with %s", async (_, content) => expect(await asCsv(csv(content))).toBe(CLEAN));

  test("sorts by the end, across time zones, and keeps the order of ties", async () => {
    const rows = ["1,c,,2024-01-01T13:00+02:00", "1,a,2024-01-01T08:00Z,2024-01-01T12:00Z", "1,b,,2024-01-01T11:00Z"];
    expect(await traces(csv(`case,activity,start time,end time\n${rows.join("\n")}\n`))).toEqual(["1: c → b → a"]);
  });

  test.each([
    ["named zones", "time", "2024-03-31 01:50 CET", "2024-03-31 01:10 GMT"],
    ["a plain start and end", "start,end", "2024-01-02,2024-01-03", "2024-01-01,2024-01-04"],
    ["two-digit years", "date", "31/12/23", "13/01/24"],
    ["plain numbers", "time", "9", "45000"],
  ])("sorts by %s", async (_, head, first, second) => {
    expect(await traces(csv(`case,activity,${head}\n1,b,${second}\n1,a,${first}\n`))).toEqual(["1: a → b"]);
  });

  test("needs the zone of local times among others", async () => {
    const log = csv("case,activity,time\n1,a,2024-07-01 10:00:00+02:00\n1,b,2024-07-01 09:00:00\n");
    expect((await traces(log)).message).toMatch(/line 3 has no zone.*--time-zone/);
    expect(await traces(log, { timeZone: "UTC" })).toEqual(["1: a → b"]);
    expect(await traces(log, { timeZone: "Europe/Berlin" })).toEqual(["1: b → a"]);
    expect((await traces(log, { timeZone: "Berlin" })).message).toContain("such as Europe/Berlin");
  });

  test.each([
    ["Europe/Berlin", "2024-03-31T01:59", "+01:00"],
    ["Europe/Berlin", "2024-03-31T03:00", "+02:00"],
    ["Europe/Berlin", "2024-10-27T02:30", "+02:00"],
    ["Europe/Berlin", "2024-10-27T03:00", "+01:00"],
    ["America/St_Johns", "2024-03-10T03:00", "-02:30"],
  ])("in %s, %s is at %s", async (timeZone, time, offset) => {
    expect(await asCsv(csv(`case,activity,time\n1,a,${time}\n`), { timeZone })).toContain(`${time}:00.000${offset}`);
  });

  test("orders equal times by Celonis' column, or by one that is named", async () => {
    const text = "_CASE_KEY,ACTIVITY_EN,EVENTTIME,_SORTING\n1,b,2024-01-13,100\n1,a,2024-01-13,20\n";
    expect(await traces(csv(text))).toEqual(["1: a → b"]);
    expect(await traces(csv(text), { ties: "file" })).toEqual(["1: b → a"]);
    expect(await traces(csv(text.replace("_SORTING", "Nr")), { ties: "nr" })).toEqual(["1: a → b"]);
  });

  test("asks for the order of equal times if the newest rows come first", async () => {
    const log = csv("case,activity,date\n1,c,2024-01-02\n1,b,2024-01-01\n1,a,2024-01-01\n");
    expect((await traces(log)).message).toContain("--ties reversed");
    expect(await traces(log, { ties: "reversed" })).toEqual(["1: a → b → c"]);
    expect(await traces(log, { ties: "file" })).toEqual(["1: b → a → c"]);
  });

  test("does not take a duration for the time of day", async () => {
    const text = "case,activity,date,duration\n1,a,2024-01-01,0:30\n1,b,2024-01-01,0:05\n";
    expect(await traces(csv(text))).toEqual(["1: a → b"]);
  });

  test("asks before it scatters dates that begin with a short year over decades", async () => {
    const log = csv("case,activity,date\n1,a,24/01/31\n1,b,24/02/01\n");
    expect((await traces(log)).message).toContain("--date-order dmy or ymd");
    expect(await traces(log, { dateOrder: "ymd" })).toEqual(["1: a → b"]);
  });

  test.each([
    ["1,Pay out,2024-01-01\n1,pay  out,2024-01-02", "look alike"],
    ["1,a,2024-01-01\n1,b,9999-12-31", "without a time"],
    ["1,a,13.01.2024\n1,b,30.12.1899", "without a time"],
    ["1,a,45000\n1,b,0", "without a time"],
    ["1.23457E+11,a,2024-01-01", "may have merged"],
    ["1,a,2024-01-01\n1,b,0000-00-00 00:00:00", "without a time"],
  ])("warns of %j", async (rows, message) => {
    const { warnings } = await info(csv(`case,activity,time\n${rows}\n`));
    expect(warnings).toMatchObject([{ message: expect.stringContaining(message) }]);
  });

  test("asks for the order of day and month only if it changes the order of events", async () => {
    const doubtful = csv("case,activity,date\n1,a,01/02/2024\n1,b,02/01/2024\n");
    expect((await traces(doubtful)).message).toContain("--date-order dmy or mdy");
    expect(await traces(doubtful, { dateOrder: "dmy" })).toEqual(["1: b → a"]);
    expect(await traces(csv("case,activity,date\n1,b,02/02/2024\n1,a,01/02/2024\n"))).toEqual(["1: a → b"]);
  });

  test.each([
    ["id,what\n1,a\n", 1, "--case"],
    ["case,trace,activity\n1,1,a\n", 1, "could each be the case"],
    ['case,activity\n1,"two\nlines"\n,b\n', 4, "--skip-caseless"],
    ["case,activity,time,created\n1,a,30,2024-01-01\n", 1, "could each be the timestamp"],
    ["case,activity,who,time\n1,a,x,2024-01-02\n1,b,2024-01-01\n", 3, "another column"],
    ["case,activity,time\n1,a,2024-01-01 10:00 IST\n", 2, "is no date"],
    ["case,activity,Wann\n1,a,1 brumaire 2024 10:00\n", 2, "is no date"],
    ["case,activity,time\n1,a,30:00.0\n", 2, "format the column"],
    ["PK\x03\x04\x14", 1, "save the sheet as CSV"],
    ["case,activity\n1,a,b\n", 2, "needs quotes"],
    ['case,activity\n1,a\n1,"b\n1,c\n', 3, "quote"],
    ["case,activity,cost\n1,a,5\n1,b", 3, "cut off"],
    ["case,activity,time\n1,a,2024-02-28\n1,b,2024-02-30\n", 3, "is no date"],
    ["case,activity,time\n1,a,13/01/2024\n1,b,01/13/2024\n", 3, "order"],
  ])("refuses %j with its line", async (text, line, message) => {
    expect(await traces(csv(text))).toEqual({ line, message: expect.stringContaining(message) });
  });

  test("takes a header of any width, and tells only the first rows that are no events", async () => {
    const [names, cells] = ["a long name of a further column,", ","].map((cell) => cell.repeat(3000));
    const report = await info(csv(`${names}case,activity\n${cells}1,a\n${"this is a remark\n".repeat(30)}`));
    expect(answers(report).events).toBe(1);
    expect(report.warnings.slice(20)).toEqual([{ message: "left out 10 more such rows" }]);
  });

  test("reads the same however the stream is cut", async () => {
    const bytes = Buffer.from(spell([ROWS[0], ...Array(3000).fill(ROWS.slice(1)).flat()], ",", "\r\n"));
    async function* pieces() {
      for (let start = 0; start < bytes.length; start += 61) yield bytes.subarray(start, start + 61);
    }
    expect(answers(await info(csv(pieces())))).toMatchObject({ cases: 2, events: 9000, activities: 2 });
  });

  test("text that looks like a formula is marked as text, and reads back", async () => {
    const text = await asCsv(csv("case,activity,amount\n__proto__,=1+1,-5\n"));
    expect(text).toContain(`__proto__,"'=1+1",-5`);
    expect(await traces(csv(text))).toEqual(["1: =1+1"]);
  });
});

const XES = `<?xml version="1.0"?>
<log xmlns="http://www.xes-standard.org/">
  <global scope="event"><string key="concept:name" value="__INVALID__"/></global>
  <classifier name="Both" keys="concept:name 'lifecycle:transition'"/>
  <trace><string key="concept:name" value="one"/><int key="amount" value="7"/>
    <event><string value='a &gt; b' key = 'concept:name'><string key="concept:name" value="nested"/></string>
      <string key="lifecycle:transition" value="start"/><date key="time:timestamp" value="2024-01-02T10:00:00.5+01:00"/>
    </event><!-- <event/> -->
    <event><string key="concept:name" value="a > b"/><string key="lifecycle:transition" value="COMPLETE"/>
      <date key="time:timestamp" value="2024-01-01T00:00:00Z"/></event>
    <event><list key="items"><values><string key="concept:name" value="listed"/></values></list></event>
  </trace>
  <trace/>
</log>
`;

describe("XES", () => {
  test("keeps the file's order, empty traces and events without a name", async () => {
    expect(await traces(XES)).toEqual(["1: (empty)", "1: a > b → a > b → (unnamed)"]);
  });

  test("takes classifiers and lifecycles", async () => {
    expect((await traces(XES, { classifier: "Both" }))[1]).toBe("1: a > b+start → a > b+COMPLETE → (unnamed)");
    expect((await traces(XES, { lifecycle: "complete" }))[1]).toBe("1: a > b → (unnamed)");
    expect((await traces(XES, { classifier: "Other" })).message).toContain("classifiers are 'Both'");
  });

  test("converts with its attributes and time zones", async () => {
    expect((await asCsv(XES)).split("\n").slice(0, 2)).toEqual([
      "case:concept:name,concept:name,time:timestamp,lifecycle:transition,case:amount",
      "one,a > b,2024-01-02T10:00:00.500+01:00,start,7",
    ]);
  });

  test("holds all that a CSV file does", async () => {
    const { text } = await written((output) => convert(example("loans.csv"), { to: "xes", output }));
    expect(await asCsv(text)).toBe(await asCsv(example("loans.csv")));
  });

  test("a file or archive that is cut off is an error", async () => {
    const archive = gzipSync(XES);
    for (const content of [XES.slice(0, XES.indexOf("<trace/>")), XES.slice(0, 400), archive.subarray(0, -6)]) {
      expect((await info({ name: "log.xes", content })).error.message).toContain("cut off");
    }
  });
});

test.each([
  ["log.xes", XES],
  ["log.csv", `Export\n${spell(ROWS, ";")}2;"a ""b""";13 févr. 2024 3:30 PM\nTotal;3;\n`],
])("no damage to %s gives an internal error", async (name, text) => {
  await fuzz(text, 200, async (content) => {
    const { error } = await convert({ name, content }, { to: "xes", output() {}, timeZone: "Europe/Berlin" });
    return error ? { error, results: [] } : info({ name, content });
  });
  await fuzz(text, 40, (content) => check({ name, content }, { ctmc: true, threads: 1 }));
});
