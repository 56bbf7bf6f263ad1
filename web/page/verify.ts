// The three answers of `verify`, and the report.

import { failure, moreOptions, operand, option, Result, type Screen, transcript } from "./command.ts";
import { badge, type Child, field, form, h, shown, submit } from "./dom.ts";
import * as files from "./files.ts";

/** One line of `verify --format json`. */
interface Verified {
  verified: boolean;
  proofs: boolean;
  signed: boolean | null;
  trusted: boolean | null;
  problems: string[];
  remarks: string[];
  manifests: { file: string }[];
}

const result = new Result();
const manifest = files.chooser(["manifest"], "All that are added");
const signers = files.chooser(["signers", "other"], "None: do not check signatures");
const log = files.chooser(["log"], "None");
const more = moreOptions();

let isSignersChosen = false;
signers.addEventListener("input", () => (isSignersChosen = true));
files.onChange(() => {
  const [only, another] = files.namesOf("signers");
  if (!isSignersChosen) signers.value = another === undefined ? (only ?? "") : "";
});

function answers({ verified, proofs, signed, trusted, problems, remarks, manifests }: Verified): HTMLElement {
  const row = (question: string, answer: boolean | null) =>
    h("tr", {}, h("td", {}, question), h("td", {}, answer === null ? badge("doubtful", "not checked") : answer ? badge("good", "yes") : badge("bad", "no")));
  return h("div", { class: `panel ${verified ? (trusted ? "good" : "doubtful") : "bad"}` },
    h("h2", {}, `${verified ? "" : "Refused: "}${manifests.map(({ file }) => shown(file)).join(", ") || "a manifest"}`),
    h("table", { class: "answers" }, row("Do the proofs check?", proofs), row("Has every party signed?", signed), row("Are their keys trusted?", trusted)),
    h("ul", { class: "plain" },
      ...problems.map((problem) => h("li", {}, badge("bad", "refused"), " ", shown(problem))),
      ...remarks.map((remark) => h("li", {}, `Note: ${shown(remark)}.`)),
      trusted !== null && h("li", {}, `Trusted means listed in ${shown(signers.value)}. That must be your own list, and not one that came with the manifest.`)));
}

async function verify(): Promise<Child[]> {
  const names = manifest.value ? [manifest.value] : files.namesOf("manifest");
  if (names.length === 0) throw new Error("Add a manifest first, with its signatures and your allowed_signers.");
  const trust = option("--signers", signers.value);
  const whom = trust.length > 0 ? trust : ["--proofs-only"];
  const { status, transcript: { output, errors } } = await result.run(["verify", ...names.map(operand), ...whom, ...option("--log", log.value), ...more.words(), "--format=json"]);
  const chains = output.split("\n").filter(Boolean).map((line) => JSON.parse(line) as Verified);
  const [only, another] = chains;
  const latest = another === undefined && status !== 2 ? only?.manifests.at(-1)?.file : undefined;
  return [
    status === 2 ? failure(new Error(errors)) : transcript(errors),
    ...chains.toSorted((one, other) => Number(one.verified) - Number(other.verified)).map(answers),
    ...(latest === undefined ? [] : await result.page(["render", latest, ...trust], `${latest}.html`)),
    another !== undefined && h("p", {}, "Choose one manifest to see its report."),
  ];
}

export const verifying: Screen = {
  name: "Verify",
  element: result.below(form(() => result.show(verify),
    h("h2", {}, "Check a sealed contract, and read its report"),
    h("div", { class: "fields" },
      field("Manifest", manifest, "An amendment is checked with all versions before it."),
      field("Keys that you trust", signers, "Your own allowed_signers (--signers)."),
      field("Your own log", log, "For an amendment: to check where it starts (--log)."),
      more.element),
    submit("Verify"))),
};
