// The part of a form that asks for an event's arguments. The engine judges what is typed.

import { button, field, h, offer } from "./dom.ts";
import type { Field } from "./protocol.ts";

export interface Asked {
  element: HTMLElement;
  /** As a log has it. */
  value(): unknown;
}

export function askForAll(fields: Field[]): Asked {
  const each = fields.map((own) => [own.name, askFor(own)] as const);
  return {
    element: h("div", { class: "fields" }, ...each.map(([, asked]) => asked.element)),
    value: () => Object.fromEntries(each.map(([name, asked]) => [name, asked.value()])),
  };
}

function askFor(own: Field): Asked {
  const label = own.name.replaceAll("_", " ");
  switch (own.kind) {
    case "flag": {
      const box = h("input", { type: "checkbox" });
      return { element: field(label, box), value: () => box.checked };
    }
    case "choice": {
      const select = offer(h("select"), own.choices);
      return { element: field(label, select), value: () => select.value };
    }
    case "record": {
      const { element, value } = askForAll(own.fields);
      return { element: h("fieldset", {}, h("legend", {}, label), element), value };
    }
    case "list":
      return askForList(label, own.fields);
    default: {
      const input = h("input", { type: own.kind === "date" ? "date" : "text", required: true, autocapitalize: "none" });
      return { element: field(label, input, own.hint), value: () => input.value.trim() };
    }
  }
}

function askForList(label: string, fields: Field[]): Asked {
  const rows = new Set<Asked>();
  const addRow = () => {
    const row = askForAll(fields);
    const remove = button("Remove this line", () => {
      rows.delete(row);
      group.remove();
      add.focus();
    });
    const group = h("fieldset", {}, h("legend", {}, `A line of ${label}`), row.element, remove);
    rows.add(row);
    add.before(group);
    group.querySelector<HTMLElement>("input, select")?.focus();
  };
  const add = button(`Add a line to ${label}`, addRow);
  return { element: h("fieldset", {}, h("legend", {}, label), add), value: () => [...rows].map((row) => row.value()) };
}
