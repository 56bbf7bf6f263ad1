// The engine in the built page prints what the command printed, on the frozen manifests and on each `verify` of the
// command's own tests, forgeries among them. `VERIFY_CASES=DIR cargo test --workspace` saves those.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { binary, job, root } from "./support.js";

/** Through the page's own worker and engine, without its forms. */
async function engineOf({ page }) {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request) {
      window.worker = this;
      postMessage.call(this, request);
    };
  });
  await page.locator("input[type=file]").setInputFiles({ name: "any", mimeType: "text/plain", buffer: Buffer.from("") });
  await page.getByText("Added 1 file").waitFor();
  return (words, files) => page.evaluate((given) => new Promise((resolve) => {
    const { worker } = window;
    const bytes = given.files.map(([name, text]) => [name, Uint8Array.fromBase64(text)]);
    worker.onmessage = ({ data }) => "progress" in data || resolve(data);
    worker.postMessage({ job: { name: "command", words: given.words }, files: bytes, answers: {} });
  }), { words, files: files.map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]) });
}

/** Nothing, or what differs. */
async function disagreements(engine, { words, files, status, stdout }) {
  const { result, failure } = await engine(words, files);
  if (result?.status === status && result.transcript.output === stdout) return [];
  return [`${words.join(" ")}: ${failure ?? `${result.status}, not ${status}: ${result.transcript.all.slice(-300)}`}`];
}

job("on every frozen manifest", async (bench) => {
  const engine = await engineOf(bench);
  const all = readdirSync(join(root, "corpus"), { recursive: true }).map((name) => join("corpus", name));
  const manifests = all.filter((name) => name.endsWith(".manifest.yaml"));
  assert.ok(manifests.length > 30);
  for (const manifest of manifests) {
    const words = ["verify", manifest, "--proofs-only", "--profile", "corpus/allowances.yaml"];
    const beside = all.filter((name) => dirname(name) === dirname(manifest) && basename(name).startsWith(basename(manifest)));
    const files = [...beside, "corpus/allowances.yaml"].map((name) => [name, readFileSync(join(root, name))]);
    assert.deepEqual(await disagreements(engine, { words, files, ...spawnSync(binary, words, { cwd: root, encoding: "utf8" }) }), []);
  }
});

job("on each case of the command's tests", async (bench) => {
  const [engine, folder] = [await engineOf(bench), process.env.VERIFY_CASES];
  assert.ok(folder, "VERIFY_CASES names no folder");
  const [statuses, found] = [[0, 0, 0], []];
  for (const name of readdirSync(folder)) {
    const saved = JSON.parse(readFileSync(join(folder, name, "case.json"), "utf8"));
    const files = saved.files.map((file, position) => [file, readFileSync(join(folder, name, String(position)))]);
    found.push(...(await disagreements(engine, { ...saved, files })));
    statuses[saved.status]++;
  }
  assert.deepEqual(found, []);
  console.log(`# passed, refused and unreadable: ${statuses.join(", ")}`);
  assert.ok(statuses[0] > 20 && statuses[1] > 200, String(statuses));
});
