// CodeMirror, with colours, errors and verdicts from the engine.

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, highlightSpecialChars, keymap, lineNumbers, WidgetType } from "@codemirror/view";
import { badge } from "./dom.ts";
import type { Jobs, Problem, Range, Verdict } from "./protocol.ts";

class VerdictBadge extends WidgetType {
  constructor(private readonly verdict: Verdict) {
    super();
  }

  toDOM(): HTMLElement {
    return badge(this.verdict.is_good ? "good" : this.verdict.is_bad ? "bad" : "doubtful", this.verdict.reads);
  }
}

function layer(outlastsAnEdit: boolean) {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (before, { effects, docChanged, changes }) =>
      effects.find((effect) => effect.is(set))?.value ?? (docChanged && !outlastsAnEdit ? Decoration.none : before.map(changes)),
    provide: (own) => EditorView.decorations.from(own),
  });
  return { set, field };
}

const colours = layer(true);
// A verdict is about one text alone.
const verdicts = layer(false);

export class Editor {
  readonly view = new EditorView();

  constructor(
    private readonly edited: () => void,
    private readonly completions: (at: number) => Promise<Jobs["complete"][1]>,
  ) {}

  get text(): string {
    return this.view.state.doc.toString();
  }

  open(doc: string): void {
    const complete: CompletionSource = async (context) => {
      const word = context.matchBefore(/[\p{L}\p{N}_]*/u);
      if (!word || (word.from === word.to && !context.explicit)) return null;
      return { from: word.from, options: await this.completions(context.pos).catch(() => []), validFor: /^[\p{L}\p{N}_]*$/u };
    };
    const extensions = [
      lineNumbers(), lintGutter(), history(), highlightSpecialChars(), EditorView.lineWrapping, colours.field, verdicts.field,
      autocompletion({ override: [complete], activateOnTyping: false }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "The contract’s text", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && this.edited()),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
  }

  /** It can be undone. */
  replace([from, to]: Range, insert: string): void {
    this.view.dispatch({ changes: { from, to, insert } });
  }

  goTo(anchor: number): void {
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }

  lineOf(offset: number): number {
    return this.view.state.doc.lineAt(offset).number;
  }

  showColours(all: [Range, string][]): void {
    const marks = all.map(([[from, to], kind]) => Decoration.mark({ class: `is-${kind}` }).range(from, to));
    this.view.dispatch({ effects: colours.set.of(Decoration.set(marks)) });
  }

  showFindings(problems: Problem[], all: Verdict[]): void {
    const { doc } = this.view.state;
    const diagnostics = problems.map(({ range: [from, to], text, is_error }): Diagnostic =>
      ({ from, to: Math.min(to, doc.lineAt(from).to), message: text, severity: is_error ? "error" : "warning" }));
    const badges = all.map((verdict) => Decoration.widget({ widget: new VerdictBadge(verdict), side: 1 }).range(doc.lineAt(verdict.range[1]).to));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics), { effects: verdicts.set.of(Decoration.set(badges, true)) });
  }
}
