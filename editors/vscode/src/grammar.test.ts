// Runs the grammar on the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";

const FILE = "contract.tmLanguage.json";
const engine = loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new Registry({
  onigLib: engine.then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: async () => parseRawGrammar(readFileSync(FILE, "utf8"), FILE),
});

/** The innermost scope of each piece of the line that has one, by its text. */
async function scopes(line: string): Promise<Record<string, string>> {
  const grammar = await registry.loadGrammar("source.contract");
  assert.ok(grammar);
  const tokens = grammar.tokenizeLine(line, INITIAL).tokens.filter((token) => token.scopes.length > 1);
  return Object.fromEntries(
    tokens.map((token) => [line.slice(token.startIndex, token.endIndex), token.scopes.at(-1)?.replace(/\.contract$/, "") ?? ""]),
  );
}

test("every reserved word is highlighted", async () => {
  const words = /```reserved\n([^`]+)/.exec(readFileSync("../../docs/language.md", "utf8"))?.[1].trim().split(/\s+/);
  assert.ok(words?.length);
  const found = await Promise.all(words.map((word) => scopes(`${word} x`)));
  words.forEach((word, position) => assert.match(found[position][word] ?? "", /^(keyword|storage|constant)/, word));
});

test("a word inside a name, a text or a comment is no keyword", async () => {
  assert.deepEqual(await scopes('återto support.pool "if" // for'), {
    "support.pool": "variable.other",
    '"': "string.quoted.double",
    if: "string.quoted.double",
    "// for": "comment.line.double-slash",
  });
});

test("numbers, ranges and dates are told apart", async () => {
  assert.deepEqual(await scopes("1..2.5% 2027-01-31 - 1_000"), {
    "1": "constant.numeric",
    "..": "keyword.operator",
    "2.5%": "constant.numeric",
    "2027-01-31": "constant.other.date",
    "-": "keyword.operator",
    "1_000": "constant.numeric",
  });
});

test("every built-in function of the reference is highlighted where it is called", async () => {
  const page = readFileSync("../../docs/language.md", "utf8");
  const tables = page.slice(page.indexOf("### Built-in functions"), page.indexOf("## Statements"));
  const names = [...tables.matchAll(/^\| (`.*?) \|/gm)].flatMap((row) => [...row[1].matchAll(/`(\w+)[(`]/g)]).map((name) => name[1]);
  assert.ok(names.length >= 45);
  const found = await Promise.all(names.map((name) => scopes(`${name}(x)`)));
  names.forEach((name, position) => assert.equal(found[position][name], "support.function", name));
});

/** Lines of a contract, each with the contextual keywords that it holds. */
const CONTEXTUAL: [line: string, ...keywords: string[]][] = [
  ["example first_invoice {", "example"],
  ['  on 2027-01-22 supplier sends invoice(no: "A-1") 3 times refused', "on", "sends", "times", "refused"],
  ["  tenant sends reclaim refused // too early", "sends", "refused"],
  ["  expect bank == 0", "expect"],
  ["  expect not paid", "expect"],
  ["  expect no breach", "expect", "no breach"],
  ["calendar London { weekend saturday holidays 2027-01-01 until 2027-12-31 }", "calendar", "weekend", "holidays", "until"],
  ["schedule s every 6 months on month ends until maturity shifted following in London {", "months", "on month ends", "until", "shifted"],
  ['id Invoice matching "INV-[0-9]{6}"', "matching"],
  ["const rate[EUR] = { up to 10 EUR => 5%, below limit => 3%, _ => 1% }", "up to", "below"],
  ["bucket aid: EUR capacity limit over any 36 months", "over any", "months"],
  ["for l in Lender share amount as part by lent[l] {", "share", "as", "by"],
  ["duty payment for no in Invoice after invoice: buyer must pay by now + 30 days else {", "duty", "after", "must"],
  ["duty delivery: seller must deliver by 2027-06-30 else {", "duty", "must"],
  ["way_out refund for b in Backer: held[b] to bank[b] when cancelled {", "way_out", "when"],
  ["  wait until closing_day while cancelled", "wait until", "while"],
  ["clause retention(", "clause"],
  ["  assume amount <= held", "assume"],
  ["use retention(rate: 5%, from: budget) as held", "use", "as"],
  ["link passed_up: only sub.certify brings main.certify(amount: amount)", "link", "only", "brings"],
];

test("a contextual keyword is highlighted in its place", async () => {
  const found = await Promise.all(CONTEXTUAL.map(([line]) => scopes(line)));
  CONTEXTUAL.forEach(([line, ...keywords], position) => {
    for (const word of keywords) assert.match(found[position][word] ?? "", /^(keyword|storage|constant)/, `${word} in ${line}`);
  });
});

test("a contextual keyword or a built-in function is plain where it is a name", async () => {
  const words = [
    ...new Set(CONTEXTUAL.flatMap(([, ...keywords]) => keywords.flatMap((keyword) => keyword.split(" ")))),
    "year",
    "product",
  ].filter((word) => word !== "to");
  const uses = words.flatMap((word) =>
    [
      `var ${word}: int = 0`,
      `  set ${word} = ${word} + 1`,
      `  move ${word} from ${word} to ${word}`,
      `  require ${word} and ${word} in seen else "why"`,
      `  if ${word} { let x = ${word} of sum(${word} for k in Kind) }`,
      `    ${word} or paid`,
    ].map((line) => ({ word, line })),
  );
  const found = await Promise.all(uses.map(({ line }) => scopes(line)));
  uses.forEach(({ word, line }, position) => assert.equal(found[position][word], undefined, line));
});
