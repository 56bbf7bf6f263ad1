// Runs a command of `manifest` on the person's files, and shows what came of it.

import { badge, button, type Child, field, fill, h, markup, save, shown, type Tone } from "./dom.ts";
import { Lane, Stopped } from "./engine.ts";
import * as files from "./files.ts";
import type { Answers, Outcome } from "./protocol.ts";

export interface Screen {
  name: string;
  element: HTMLElement;
  /** Called each time that it is shown. */
  wake?(): void;
}

/** A log in which nothing has happened. No file that a person adds has a slash in its name. */
export const EMPTY_LOG = "empty/log";
const PAGE = "shown/page.html";

export function operand(name: string): string {
  return name.startsWith("-") ? `./${name}` : name;
}

export function option(flag: string, value: string): string[] {
  return value ? [`${flag}=${value}`] : [];
}

/** Where a message says "pass --allow …", this is where it goes. */
export function moreOptions(): { element: HTMLElement; words(): string[] } {
  const input = h("input", { type: "text", spellcheck: "false", autocapitalize: "none" });
  const hint = "Where a message says to pass something, such as --dates dmy, type it here. Put a value with spaces in double quotes.";
  const words = () => (input.value.match(/(?:"[^"]*"|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ""));
  return { element: h("details", {}, h("summary", {}, "More options"), field("Options", input, hint)), words };
}

export function panel(tone: Tone, word: string, ...children: Child[]): HTMLElement {
  return h("div", { class: `panel ${tone}` }, h("p", {}, badge(tone, word)), ...children);
}

export function transcript(text: string): Child {
  return text.trim() !== "" && h("pre", {}, text.trimEnd());
}

export function failure(error: unknown): Child {
  if (error instanceof Stopped) return error.isByThePerson && panel("doubtful", "stopped", h("p", {}, error.message));
  return panel("bad", "could not be done", transcript((error as Error).message));
}

/** Where the result of a form goes. It is cleared when the form or the files change, so it is never about others. */
export class Result {
  readonly element = h("div", { class: "result", tabindex: "-1", role: "region", "aria-label": "Result" });
  private readonly lane = new Lane();
  private isAdding = false;

  constructor() {
    files.onChange(() => this.isAdding || this.clear());
  }

  clear(): void {
    this.lane.stop(false);
    fill(this.element);
  }

  /** The form, with this result below it. */
  below(form: HTMLFormElement): HTMLElement {
    form.addEventListener("input", () => this.clear());
    return h("div", {}, form, this.element);
  }

  async show(work: () => Promise<Child[]>): Promise<void> {
    this.clear();
    try {
      fill(this.element, ...(await work()));
    } catch (error) {
      if (error instanceof Stopped && !error.isByThePerson) return;
      fill(this.element, failure(error));
    }
    this.element.focus();
  }

  run(words: string[], answers: Answers = {}): Promise<Outcome> {
    return this.lane.run("command", { words }, [...files.folder(), [EMPTY_LOG, new Uint8Array()]], answers);
  }

  /** For a command that writes a page, which is then shown and can be saved under `name`. */
  async page(words: string[], name: string): Promise<Child[]> {
    const { transcript: { errors, written } } = await this.run([...words, `--output=${PAGE}`]);
    const page = written[PAGE];
    if (page === undefined) return [failure(new Error(errors))];
    const notes = errors.split("\n").filter((line) => !line.includes(PAGE));
    return [
      h("div", { class: "row" }, button("Save this page", () => save(name, page)), button("Print", () => print())),
      h("div", { class: "sheet" }, markup(page)),
      transcript(notes.join("\n")),
    ];
  }

  /** Adds what a command wrote to the person's files, and gives a button to save each. */
  async keep({ transcript: { written } }: Outcome): Promise<Child> {
    const names = Object.keys(written);
    if (names.length === 0) return null;
    this.isAdding = true;
    await files.add(Object.entries(written).map(([name, text]) => [name, new TextEncoder().encode(text)]), true);
    this.isAdding = false;
    return h("div", { class: "row" }, ...names.map((name) => button(`Save ${shown(name)}`, () => files.saveFile(name), { class: "main" })));
  }
}
