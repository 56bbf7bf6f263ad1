// The built workbench in Chromium, from a `file:` URL, and the command to hold it against.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const root = resolve(import.meta.dirname, "../..");
export const workbench = join(root, "web/dist/workbench.html");
export const binary = resolve(root, process.env.MANIFEST ?? "target/debug/manifest");

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND"] });
}

/** A page, and a folder in which the command runs. */
export class Bench {
  folder = mkdtempSync(join(tmpdir(), "workbench-"));
  requests = [];
  faults = [];

  static async open(browser, options = {}) {
    const bench = new Bench();
    bench.context = await browser.newContext({ viewport: { width: 1100, height: 800 }, ...options });
    bench.context.on("request", (request) => /^(blob:|file:.*workbench\.html)/.test(request.url()) || bench.requests.push(request.url()));
    bench.page = await bench.context.newPage();
    bench.page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120_000));
    bench.page.on("pageerror", (error) => bench.faults.push(error.message));
    bench.page.on("console", (message) => message.type() === "error" && bench.faults.push(message.text()));
    await bench.page.goto(pathToFileURL(workbench).href);
    return bench;
  }

  async close() {
    await this.context.close();
    rmSync(this.folder, { recursive: true });
  }

  path = (name) => (name.startsWith("corpus/") ? join(root, name) : join(this.folder, name));
  read = (name) => readFileSync(this.path(name), "utf8");
  field = (label) => this.page.getByLabel(label, { exact: true });
  press = (name) => this.page.getByRole("button", { name, exact: true }).click();
  sees = (text, within = "main") => this.page.locator(within).getByText(text).first().waitFor();

  run(line, status = 0) {
    const done = spawnSync(binary, line.split(" ").map((word) => (word.startsWith("corpus/") ? this.path(word) : word)), { cwd: this.folder, encoding: "utf8" });
    assert.equal(done.status, status, `${line}\n${done.stdout}${done.stderr}`);
    return done.stdout;
  }

  async add(...names) {
    await this.page.locator("#files [role=status]").evaluate((notice) => notice.replaceChildren());
    await this.page.locator("input[type=file]").setInputFiles(names.map(this.path));
    await this.sees(/^Added/, "#files");
  }

  /** Presses a button that saves a file, and puts the file in the folder. */
  async save(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    await download.saveAs(this.path(download.suggestedFilename()));
    return download.suggestedFilename();
  }

  async type(source) {
    await this.field("The contract’s text").click();
    await this.page.keyboard.press("Control+A");
    await this.page.keyboard.insertText(source);
  }

  /** No serious finding of axe-core, and nothing wider than a phone. */
  async isAccessible() {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
    const usual = this.page.viewportSize();
    await this.page.setViewportSize({ width: 360, height: 740 });
    assert.equal(await this.page.evaluate(() => document.documentElement.scrollWidth), 360);
    await this.page.setViewportSize(usual);
  }
}

let browser;

/** A test on a fresh page, which must make no request and have no error. */
export function job(name, steps) {
  if (!browser) {
    browser = launch();
    after(async () => (await browser).close());
  }
  test(name, async () => {
    const bench = await Bench.open(await browser);
    try {
      await steps(bench);
      assert.deepEqual([bench.requests, bench.faults], [[], []]);
    } catch (error) {
      console.log(`The page shows:\n${(await bench.page.locator("main").innerText()).slice(0, 1500)}\n${bench.faults}`);
      throw error;
    } finally {
      await bench.close();
    }
  });
}
