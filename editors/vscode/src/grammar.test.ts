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
