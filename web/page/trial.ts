// Trying a contract. The run is a log, and each change replays it from the start.

import { type Asked, askForAll } from "./arguments.ts";
import { failure, type Screen } from "./command.ts";
import { button, field, fill, form, h, markup, offer, save, submit } from "./dom.ts";
import { Lane } from "./engine.ts";
import * as files from "./files.ts";
import { Kept } from "./kept.ts";
import type { Form, Jobs } from "./protocol.ts";

interface Run {
  lines: string[];
  /** How many of them have happened. The rest were undone, or are yet to be stepped through. */
  taken: number;
}

const [lane, runs] = [new Lane(), new Kept("run")];
const file = files.chooser(["manifest", "contract"]);
const [event, sender] = [h("select", { required: true }), h("select")];
const [day, until] = [h("input", { type: "date" }), h("input", { type: "date", required: true })];
const dayField = field("On", day);
const [prose, asking, standing, position] = [h("blockquote", { dir: "auto" }), h("div"), h("div"), h("span", { class: "quiet" })];
const latest = h("div", { role: "status", id: "latest" });

let known: Form | undefined;
let asked: Asked = askForAll([]);
let shown: Jobs["try"][1] | undefined;

function run(): Run {
  return JSON.parse(runs.get(file.value) ?? '{"lines": [], "taken": 0}') as Run;
}

/** A line that cannot be read is not kept. */
async function go({ lines, taken }: Run): Promise<void> {
  const name = file.value;
  try {
    shown = await lane.run("try", { file: name, log: lines.slice(0, taken).join("\n") }, files.folder());
  } catch (error) {
    fill(latest, failure(error));
    return;
  }
  runs.set(name, JSON.stringify({ lines, taken }));
  fill(latest, markup(shown.latest));
  fill(standing, markup(shown.html));
  day.value = until.min = shown.date ?? "";
  position.textContent = `Line ${taken} of ${lines.length}`;
  [back.ariaDisabled, forward.ariaDisabled] = [String(taken === 0), String(taken === lines.length)];
  asExample.hidden = shown.example === null;
}

function append(line: object): Promise<void> {
  const { lines, taken } = run();
  return go({ lines: [...lines.slice(0, taken), JSON.stringify(line)], taken: taken + 1 });
}

function askForEvent(): void {
  const chosen = known?.events.find(({ name }) => name === event.value);
  offer(sender, chosen?.senders ?? []);
  prose.textContent = chosen?.prose ?? "";
  asked = askForAll(chosen?.fields ?? []);
  fill(asking, asked.element);
}

async function open(): Promise<void> {
  if (!trying.element.isConnected) return;
  [controls.hidden, steps.hidden, shown] = [true, true, undefined];
  fill(standing);
  fill(latest, file.value ? null : h("p", {}, "Add a contract or a manifest, or start a draft under Write."));
  if (!file.value) return;
  try {
    known = await lane.run("form", { file: file.value }, files.folder());
  } catch (error) {
    fill(latest, failure(error));
    return;
  }
  offer(event, known.events.map(({ name }) => [name, name.replaceAll("_", " ")]));
  askForEvent();
  dayField.hidden = waiting.hidden = !known.is_dated;
  // Until the run is shown, the form has no day.
  await go(run());
  controls.hidden = steps.hidden = false;
}

/** The screen shows it from its start, when it is next woken. */
export function stepThrough(name: string, log: string): void {
  runs.set(name, JSON.stringify({ lines: log.split("\n").filter(Boolean), taken: 0 }));
  file.value = name;
}

const stem = () => file.value.replace(/(\.manifest)?\.\w+$/, "");
const send = () => append({ event: event.value, by: sender.value, date: (known?.is_dated && day.value) || undefined, args: asked.value() });
const back = button("Undo", () => go({ ...run(), taken: run().taken - 1 }));
const forward = button("Step forward", () => go({ ...run(), taken: run().taken + 1 }));
const asExample = button("Save as a worked example", () => shown?.example && save(`${stem()}.example.txt`, shown.example));
const waiting = form(() => append({ date: until.value }), h("div", { class: "row" }, field("Let time pass until", until), h("button", { type: "submit" }, "Let it pass")));
const controls = h("div", {}, form(send, h("div", { class: "fields" }, field("Event", event), field("Sent by", sender), dayField), prose, asking, submit("Send it")), waiting);
const steps = h("div", { class: "row" }, back, forward, button("Start again", () => go({ ...run(), taken: 0 })),
  button("Save as a log", () => shown && save(`${stem()}.jsonl`, shown.log)), asExample, position);

event.addEventListener("input", askForEvent);
file.addEventListener("input", open);
files.onChange(open);

export const trying: Screen = {
  name: "Try",
  wake: open,
  element: h("div", {}, h("h2", {}, "Try a contract, one event at a time"), h("div", { class: "fields" }, field("Contract or manifest", file)), controls, steps, latest, standing),
};
