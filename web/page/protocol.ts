// What passes between the page and the engine. `../src/jobs.rs` is the other side.

export type Kind = "contract" | "manifest" | "signature" | "signers" | "key" | "log" | "settings" | "other";
export type Range = [number, number];

export interface Outcome {
  status: 0 | 1 | 2;
  transcript: { output: string; errors: string; all: string; question: string | null; written: Record<string, string> };
}

export interface Problem {
  range: Range;
  text: string;
  code: string | null;
  is_error: boolean;
  fix: { title: string; range: Range; text: string } | null;
}

export interface Verdict {
  range: Range;
  reads: string;
  is_good: boolean;
  is_bad: boolean;
}

export type Field = { name: string } & (
  | { kind: "flag" }
  | { kind: "choice"; choices: string[] }
  | { kind: "text" | "number" | "date"; hint: string }
  | { kind: "record" | "list"; fields: Field[] }
);

export interface Form {
  parties: string[];
  is_dated: boolean;
  events: { name: string; prose: string | null; senders: string[]; fields: Field[] }[];
}

/** For each job, what it takes and what it gives. */
export interface Jobs {
  command: [{ words: string[] }, Outcome];
  kinds: [{ files: string[] }, Kind[]];
  templates: [object, [string, string][]];
  source: [{ file: string }, string];
  read: [{ file: string }, { colours: [Range, string][]; problems: Problem[] }];
  complete: [{ file: string; at: number }, { label: string; detail: string; type: string }[]];
  judge: [{ file: string }, { is_blocked: boolean; problems: Problem[]; verdicts: Verdict[]; counterexamples: { id: string; log: string }[]; html: string }];
  form: [{ file: string }, Form];
  try: [{ file: string; log: string }, { log: string; example: string | null; date: string | null; latest: string; html: string }];
}

/** What the person has typed or answered for one command. */
export interface Answers {
  passphrase?: string | undefined;
  confirmed?: string[];
}

export interface Request {
  /** With the first request to each worker. A page from disk may not pass on a compiled module. */
  engine: ArrayBuffer | undefined;
  job: object;
  files: [string, Uint8Array][];
  answers: Answers;
}

export type Reply = { progress: string } | { result: unknown } | { failure: string };
