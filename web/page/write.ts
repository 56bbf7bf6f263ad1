// Drafting: live errors and verdicts, counterexamples to step through, and sealing.

import { EMPTY_LOG, failure, moreOptions, operand, option, panel, Result, type Screen, transcript } from "./command.ts";
import { badge, button, type Child, field, fill, form, h, markup, offer, save, shown, submit } from "./dom.ts";
import { Editor } from "./editor.ts";
import { Lane, Stopped } from "./engine.ts";
import * as files from "./files.ts";
import { Kept } from "./kept.ts";
import type { Problem } from "./protocol.ts";
import { stepThrough } from "./trial.ts";

const PAUSE_MS = 300;
const MOST_LISTED = 30;

const [reader, prover, helper, result, more] = [new Lane(), new Lane(), new Lane(), new Result(), moreOptions()];
const [draft, origin, opened] = [h("select"), h("select"), new Kept("open")];
const previous = files.chooser(["manifest"], "None: a first version");
const log = files.chooser(["log"], "None", [EMPTY_LOG, "Nothing has happened yet"]);
const [summary, warning] = [h("p", { role: "status", id: "summary" }), h("div", { role: "alert" })];
const [problems, findings] = [h("ul", { id: "problems", class: "plain" }), h("div")];
const sources = () => files.folder("contract");
const editor = new Editor(edited, (at) => helper.run("complete", { file: current, at }, sources()));

let templates = new Map<string, string>();
let current = "";
let pause: ReturnType<typeof setTimeout> | undefined;
/** Counts the edits, so that no answer about an earlier text is shown. */
let edition = 0;

function keep(name: string, text: string): void {
  fill(warning, !files.drafts.set(name, text) && panel("bad", "not kept", h("p", {}, "This browser will not store the draft. Save it before you leave.")));
}

function edited(): void {
  keep(current, editor.text);
  files.changed();
}

function checkSoon(): void {
  const own = ++edition;
  prover.stop(false);
  clearTimeout(pause);
  fill(summary, "Checking…");
  fill(problems);
  fill(findings);
  if (current && writing.element.isConnected) pause = setTimeout(() => check(own), PAUSE_MS);
}

async function check(own: number): Promise<void> {
  try {
    const read = await reader.run("read", { file: current }, sources());
    if (own !== edition) return;
    editor.showColours(read.colours);
    editor.showFindings(read.problems, []);
    list(read.problems);
    if (read.problems.some((problem) => problem.is_error)) return void fill(summary, badge("bad", "has errors"), " Nothing is proven until they are mended.");
    const judged = await prover.run("judge", { file: current }, sources());
    if (own !== edition) return;
    editor.showFindings(judged.problems, judged.verdicts);
    list(judged.problems);
    fill(summary, judged.is_blocked ? badge("bad", "cannot be sealed") : badge("good", "can be sealed"));
    const step = (run: string) => {
      stepThrough(current, run);
      location.hash = "Try";
    };
    const buttons = judged.counterexamples.map((each) => button(`Step through the run that breaks ${each.id}`, () => step(each.log)));
    fill(findings, h("div", { class: "row" }, ...buttons), markup(judged.html));
  } catch (error) {
    if (own !== edition || (error instanceof Stopped && !error.isByThePerson)) return;
    fill(summary, badge("doubtful", "no verdicts"), " ", button("Check again", checkSoon));
    fill(findings, failure(error));
  }
}

function list(all: Problem[]): void {
  const item = ({ range: [start], text, is_error, fix }: Problem) => {
    const [first = "", ...rest] = text.split("\n");
    return h("li", {}, button(`Line ${editor.lineOf(start)}`, () => editor.goTo(start)), is_error ? badge("bad", "error") : badge("doubtful", "warning"), ` ${first} `,
      fix && button(fix.title, () => editor.replace(fix.range, fix.text)),
      rest.length > 0 && h("details", {}, h("summary", {}, "More"), transcript(rest.join("\n"))));
  };
  fill(problems, ...all.slice(0, MOST_LISTED).map(item), all.length > MOST_LISTED && h("li", {}, `And ${all.length - MOST_LISTED} more, which are marked in the text.`));
}

/** After any change of the files or drafts, in this tab or in another. */
function refresh(): void {
  const added = files.namesOf("contract", "manifest").filter((name) => files.drafts.get(name) === undefined && name.endsWith(".contract"));
  offer(origin, [...[...templates.keys()].map((name): [string, string] => [`/${name}`, `Template: ${name}`]), ...added.map((name): [string, string] => [name, shown(name)])]);
  const names = files.drafts.names();
  const wanted = [current, opened.get("draft")].find((name) => name !== undefined && names.includes(name)) ?? names[0] ?? "";
  const text = files.drafts.get(wanted) ?? "";
  offer(draft, names).value = wanted;
  if (text !== editor.text) editor.open(text);
  current = wanted;
  desk.hidden = names.length === 0;
  checkSoon();
}

function choose(name: string): void {
  current = name;
  opened.set("draft", name);
  editor.open(files.drafts.get(name) ?? "");
  files.changed();
}

async function start(): Promise<void> {
  const template = origin.value.startsWith("/") ? origin.value.slice(1) : undefined;
  try {
    const text = template ? (templates.get(template) ?? "") : await helper.run("source", { file: origin.value }, sources());
    const name = files.freeName(template ? `${template}.contract` : origin.value);
    keep(name, text);
    choose(name);
    editor.goTo(0);
  } catch (error) {
    fill(warning, failure(error));
  }
}

async function tidy(): Promise<void> {
  const [text, name] = [editor.text, current];
  // Whatever keeps it from being tidied is shown already, as an error in the text.
  const outcome = await helper.run("command", { words: ["fmt", operand(name)] }, sources()).catch(() => null);
  const tidied = outcome?.transcript.written[name];
  if (tidied !== undefined && name === current && text === editor.text) editor.replace([0, editor.text.length], tidied);
}

function discard(): void {
  if (!confirm(`Delete the draft ${shown(current)} from this browser?`)) return;
  files.drafts.set(current, null);
  files.changed();
}

async function seal(): Promise<Child[]> {
  const words = previous.value ? ["amend", operand(current), `--previous=${previous.value}`, ...option("--log", log.value)] : ["genesis", operand(current)];
  const outcome = await result.run([...words, ...more.words()]);
  const { all, errors, output } = outcome.transcript;
  if (outcome.status !== 0) return [panel("bad", "not sealed", transcript(errors)), transcript(output)];
  return [panel("good", "sealed", h("p", {}, "It is among your files now, and nobody has signed it."), await result.keep(outcome)), transcript(all)];
}

const desk = h("div", {},
  h("div", { class: "row" }, field("Draft", draft), button("Save the contract", () => save(current, editor.text)), button("Tidy the layout", tidy), button("Delete the draft", discard)),
  editor.view.dom,
  h("p", { class: "hint" }, "Drafts are kept in this browser, where other pages opened from disk may read them. Ctrl+Space completes a name, and Tab leaves the text."),
  summary, problems, findings,
  result.below(form(() => result.show(seal),
    h("h2", {}, "Seal it"),
    h("div", { class: "fields" }, field("It amends", previous), field("What has happened so far", log, "For an amendment (--log)."), more.element),
    submit("Seal a manifest"))));

export const writing: Screen = {
  name: "Write",
  wake: refresh,
  element: h("div", {}, form(start, h("h2", {}, "Write a contract"), h("div", { class: "row" }, field("Start from", origin), submit("Start a draft"))), warning, desk),
};

editor.open("");
draft.addEventListener("input", () => choose(draft.value));
files.onChange(refresh);
void new Lane().run("templates", {}, []).then((all) => {
  templates = new Map(all);
  refresh();
});
