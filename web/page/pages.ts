// The screens that each end in one page: the report, the status and the redline.

import { moreOptions, operand, option, Result, type Screen } from "./command.ts";
import { field, form, h, submit } from "./dom.ts";
import * as files from "./files.ts";

function screen(name: string, heading: string, action: string, fields: HTMLElement[], words: () => string[], saved: string): Screen {
  const [result, more] = [new Result(), moreOptions()];
  const show = () => result.show(() => result.page([...words(), ...more.words()], saved));
  return { name, element: result.below(form(show, h("h2", {}, heading), h("div", { class: "fields" }, ...fields, more.element), submit(action))) };
}

const version = () => files.chooser(["manifest", "contract"]);
const signersOf = () => files.chooser(["signers", "other"], "None: do not check signatures");

function reading(): Screen {
  const [file, signers] = [version(), signersOf()];
  const fields = [field("Contract or manifest", file), field("Keys that you trust", signers, "Your own allowed_signers (--signers).")];
  const words = () => ["render", operand(file.value), ...option("--signers", signers.value)];
  return screen("Read", "Read a contract in plain words", "Show the report", fields, words, "report.html");
}

function standing(): Screen {
  const [file, log, map, day] = [version(), files.chooser(["log", "other"]), files.chooser(["settings"], "None"), h("input", { type: "date" })];
  const sheet = h("input", { type: "text" });
  const fields = [
    field("Contract or manifest", file),
    field("Log, workbook or invoice", log),
    field("Mapping", map, "If its columns are not the contract’s own (--map)."),
    field("Sheet", sheet, "If the workbook has several (--sheet)."),
    field("At the end of", day, "Today, if you leave it empty."),
  ];
  const words = () => ["status", operand(file.value), operand(log.value), ...option("--map", map.value), ...option("--sheet", sheet.value), ...option("--on", day.value), "--format=html"];
  return screen("Status", "See where a running contract stands", "Show the status", fields, words, "status.html");
}

function comparing(): Screen {
  const [earlier, later, signers] = [version(), version(), signersOf()];
  files.onChange(() => {
    if (later.value === earlier.value) later.selectedIndex = Math.min(1, later.length - 1);
  });
  const fields = [field("Earlier version", earlier), field("Later version", later), field("Keys that you trust", signers, "Your own allowed_signers (--signers).")];
  const words = () => ["render", operand(earlier.value), operand(later.value), ...option("--signers", signers.value)];
  return screen("Compare", "See what changes between two versions", "Show the changes", fields, words, "redline.html");
}

export const pages = { reading: reading(), standing: standing(), comparing: comparing() };
