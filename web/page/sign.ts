// Signing, by the command's own code and so under its rules.

import { EMPTY_LOG, moreOptions, operand, option, panel, Result, type Screen, transcript } from "./command.ts";
import { button, type Child, field, form, h, offer, submit } from "./dom.ts";
import { Lane } from "./engine.ts";
import * as files from "./files.ts";

const [result, reader, more] = [new Result(), new Lane(), moreOptions()];
const manifest = files.chooser(["manifest"]);
const party = h("input", { type: "text", required: true, list: "parties-to-sign", spellcheck: "false", autocapitalize: "none" });
const parties = h("datalist", { id: "parties-to-sign" });
const key = files.chooser(["key"]);
const passphrase = h("input", { type: "password", autocomplete: "off" });
const log = files.chooser(["log"], "None", [EMPTY_LOG, "Nothing has happened yet"]);
const signers = files.chooser(["signers", "other"], "None");

/** A party who leaves signs too, so these are only suggestions. */
async function suggestParties(): Promise<void> {
  const found = manifest.value && party.isConnected ? await reader.run("form", { file: manifest.value }, files.folder()).catch(() => null) : null;
  parties.replaceChildren(...offer(h("select"), found?.parties ?? []).options);
}
manifest.addEventListener("input", suggestParties);
files.onChange(suggestParties);

async function sign(confirmed: string[]): Promise<Child[]> {
  const words = [operand(manifest.value), `--as=${party.value.trim()}`, `--key=${key.value}`, ...option("--log", log.value), ...option("--signers", signers.value)];
  const outcome = await result.run(["sign", ...words, ...more.words()], { passphrase: passphrase.value || undefined, confirmed });
  const { all, output, errors, question } = outcome.transcript;
  if (question !== null) {
    const yes = button("Yes, I accept it", () => result.show(() => sign([...confirmed, question])));
    const no = button("No", () => result.show(async () => [panel("doubtful", "not signed")]));
    return [transcript(output), panel("doubtful", "not signed yet", h("p", {}, question), h("div", { class: "row" }, no, yes))];
  }
  if (outcome.status !== 0) return [panel("bad", "not signed", transcript(errors)), transcript(output)];
  passphrase.value = "";
  const advice = "Save the signature, and send it to the other parties. Until you do, it is only in this page. Keep any file whose name ends in ids to yourself.";
  return [panel("good", "signed", h("p", {}, advice), await result.keep(outcome)), transcript(all)];
}

async function makeKey(): Promise<Child[]> {
  const name = party.value.trim();
  const outcome = await result.run(["keygen", `--as=${name}`, `--output=${name}.key`]);
  if (outcome.status !== 0) throw new Error(outcome.transcript.errors);
  const advice = "Save both files, and show nobody the first: it has no passphrase. Give the other parties this line for their allowed_signers:";
  return [panel("good", "a new key", h("p", {}, advice), transcript(outcome.transcript.output), await result.keep(outcome))];
}

export const signing: Screen = {
  name: "Sign",
  wake: suggestParties,
  element: result.below(form(() => result.show(() => sign([])),
    h("h2", {}, "Sign a manifest that you have read"),
    h("div", { class: "fields" },
      field("Manifest", manifest, "For an amendment, also add the version before it, with its signatures."),
      field("You are", party, "Your name in the contract."),
      field("Your key", key, "A private OpenSSH Ed25519 key. It is not kept."),
      field("Passphrase", passphrase, "If the key has one."),
      field("Your own log", log, "For an amendment: what has happened so far (--log)."),
      field("Keys that you trust", signers, "If you are a new party to an amendment (--signers)."),
      more.element),
    parties,
    h("div", { class: "row" }, submit("Check and sign"), button("Make a new key", () => party.reportValidity() && result.show(makeKey))))),
};
