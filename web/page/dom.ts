// Elements. A string always becomes text. Only `markup` parses any, and only what the engine's report has escaped.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | boolean | undefined>;

export function h<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return element;
}

export function button(words: string, act: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  const element = h("button", { type: "button", ...attributes }, words);
  element.addEventListener("click", () => element.ariaDisabled === "true" || act());
  return element;
}

export function form(act: () => unknown, ...children: Child[]): HTMLFormElement {
  const element = h("form", {}, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
  return element;
}

export function submit(words: string): HTMLButtonElement {
  return h("button", { type: "submit", class: "main" }, words);
}

let fields = 0;

export function field(label: string, control: HTMLElement, hint?: string): HTMLElement {
  control.id = `field-${++fields}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, hint ? h("span", { class: "hint", id: `${control.id}-hint` }, hint) : null);
}

/** It keeps its choice, if that is still on offer. */
export function offer(select: HTMLSelectElement, choices: (string | [value: string, words: string])[]): HTMLSelectElement {
  const chosen = select.value;
  fill(select, ...choices.map((choice) => (typeof choice === "string" ? new Option(choice, choice) : new Option(choice[1], choice[0]))));
  if ([...select.options].some((option) => option.value === chosen)) select.value = chosen;
  return select;
}

const SIGNS = { good: "✓", doubtful: "!", bad: "✗" };
export type Tone = keyof typeof SIGNS;

export function badge(tone: Tone, words: string): HTMLElement {
  return h("span", { class: `badge ${tone}` }, h("span", { "aria-hidden": "true" }, `${SIGNS[tone]} `), words);
}

/** A page or a part of one, without the landmarks that this page has too. */
export function markup(html: string): HTMLElement {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const landmark of body.querySelectorAll(":scope > :is(header, main, footer)")) {
    landmark.replaceWith(h("div", { class: landmark.className }, ...landmark.childNodes));
  }
  return h("div", {}, ...body.childNodes);
}

export function save(name: string, content: string | Uint8Array): void {
  const address = URL.createObjectURL(new Blob([content as BlobPart], { type: "application/octet-stream" }));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** A name with nothing in it that could hide or reorder its letters. */
export function shown(name: string): string {
  return name.replace(/[\p{Cc}\p{Cf}]/gu, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);
}
