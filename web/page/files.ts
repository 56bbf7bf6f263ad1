// The person's files and drafts. To the engine they are one folder.

import { button, field, fill, h, offer, save, shown } from "./dom.ts";
import { Lane } from "./engine.ts";
import { Kept } from "./kept.ts";
import type { Kind } from "./protocol.ts";

interface Entry {
  bytes: Uint8Array;
  kind: Kind;
  /** It was made here, and is nowhere else yet. */
  isUnsaved: boolean;
}

const MOST_BYTES = 512 * 2 ** 20;
const SNIFFED_BYTES = 4096;

const entries = new Map<string, Entry>();
const listeners: (() => void)[] = [];
const sorter = new Lane();
let sorting = Promise.resolve();

export const drafts = new Kept("draft", changed);

export function onChange(listener: () => void): void {
  listeners.push(listener);
}

export function changed(): void {
  listeners.forEach((listener) => listener());
}

export function namesOf(...kinds: Kind[]): string[] {
  const added = [...entries].filter(([, { kind }]) => kinds.includes(kind)).map(([name]) => name);
  return [...added.toSorted(), ...(kinds.includes("contract") ? drafts.names() : [])];
}

export function folder(...kinds: Kind[]): [string, Uint8Array][] {
  const added = [...entries].filter(([, { kind }]) => kinds.length === 0 || kinds.includes(kind));
  const drafted = drafts.names().map((name): [string, Uint8Array] => [name, new TextEncoder().encode(drafts.get(name))]);
  return [...added.map(([name, { bytes }]): [string, Uint8Array] => [name, bytes]), ...drafted];
}

/** Like `name`, and that of no file or draft. */
export function freeName(name: string): string {
  const isTaken = (each: string) => entries.has(each) || drafts.get(each) !== undefined;
  let free = name;
  for (let number = 2; isTaken(free); number++) free = name.replace(/(\.contract)?$/, `-${number}$1`);
  return free;
}

export function add(files: [string, Uint8Array][], isUnsaved: boolean): Promise<void> {
  const sort = async () => {
    const starts = files.map(([name, bytes]): [string, Uint8Array] => [name, bytes.slice(0, SNIFFED_BYTES)]);
    const kinds = await sorter.run("kinds", { files: files.map(([name]) => name) }, starts);
    const notes = files.map(([name, bytes], position) => {
      const [present, draft] = [entries.get(name), drafts.get(name)];
      if (present?.isUnsaved && !isUnsaved) return `${shown(name)} was not added: save or remove the one that was made here.`;
      const other = freeName(name);
      if (draft !== undefined && drafts.set(other, draft)) drafts.set(name, null);
      else if (draft !== undefined) return `${shown(name)} was not added: a draft has that name.`;
      entries.set(name, { bytes, kind: kinds[position] ?? "other", isUnsaved });
      return draft === undefined ? (present ? `${shown(name)} was replaced.` : "") : `Your draft ${shown(name)} is now ${shown(other)}.`;
    });
    notice.textContent = [`Added ${files.length === 1 ? "1 file" : `${files.length} files`}.`, ...notes].join(" ");
    changed();
  };
  sorting = sorting.then(sort).catch((error: Error) => void (notice.textContent = error.message));
  return sorting;
}

export function saveFile(name: string): void {
  const entry = entries.get(name);
  if (!entry) return;
  save(name, entry.bytes);
  entry.isUnsaved = false;
  list();
}

/** A list of the files of these kinds. With `none` it may be left empty, and is at first. */
export function chooser(kinds: Kind[], none?: string, ...more: [string, string][]): HTMLSelectElement {
  const select = h("select", { required: none === undefined });
  const refresh = () => {
    const names = namesOf(...kinds).map((name): [string, string] => [name, shown(name) + (drafts.get(name) === undefined ? "" : " (draft)")]);
    offer(select, [...(none === undefined ? [] : [["", none] as [string, string]]), ...more, ...names]);
  };
  onChange(refresh);
  refresh();
  return select;
}

async function take(files: Iterable<File>): Promise<void> {
  try {
    const read = [...files].map(async (file): Promise<[string, Uint8Array]> => {
      if (file.size > MOST_BYTES) throw new Error(`${shown(file.name)} is past the limit of 512 MiB.`);
      const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${shown(file.name)} cannot be read. If it is a folder, add the files in it.`)));
      return [file.name, new Uint8Array(bytes)];
    });
    await add(await Promise.all(read), false);
  } catch (error) {
    notice.textContent = `Nothing was added: ${(error as Error).message}`;
  }
}

function remove(name: string): void {
  if (entries.get(name)?.isUnsaved && !confirm(`${shown(name)} has not been saved. Remove it?`)) return;
  entries.delete(name);
  notice.textContent = `Removed ${shown(name)}.`;
  changed();
  picker.focus();
}

function list(): void {
  const item = ([name, { kind, isUnsaved }]: [string, Entry]) =>
    h("li", {}, h("bdi", {}, shown(name)), " ", h("span", { class: "quiet" }, kind === "other" ? "" : kind),
      isUnsaved && button("Save", () => saveFile(name), { "aria-label": `Save ${shown(name)} to disk` }),
      button("×", () => remove(name), { "aria-label": `Remove ${shown(name)}` }));
  fill(items, ...[...entries].toSorted(([one], [other]) => one.localeCompare(other)).map(item));
}

const picker = h("input", { type: "file", multiple: true });
const notice = h("p", { role: "status", class: "small quiet" });
const items = h("ul", { class: "plain" });
export const filesPanel = h("section", { id: "files", "aria-label": "Your files" },
  field("Add files, or drop them on this page", picker, "Manifests with their signatures, your allowed_signers, contracts, logs, workbooks, your key."), items, notice);

onChange(list);
picker.addEventListener("change", () => void take(picker.files ?? []).then(() => (picker.value = "")));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  void take(event.dataTransfer.files);
}, { capture: true });
addEventListener("beforeunload", (event) => [...entries.values()].some((entry) => entry.isUnsaved) && event.preventDefault());
