// A benchmark: proving and reporting on each contract of real size in the workbench, beside the command. MANIFEST names a release build.

import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Bench, binary, launch, root, workbench } from "./support.js";

const ROUNDS = 3;
const median = (figures) => figures.toSorted((one, other) => one - other)[figures.length >> 1];

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const browser = await launch();
console.log(`The page has ${(statSync(workbench).size / 1e6).toFixed(1)} MB.\n\n| Contract | Command, ms | Workbench, ms | Ratio |\n|---|---|---|---|`);
for (const name of readdirSync(join(root, "corpus/real-size"))) {
  const [command, page] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const bench = await Bench.open(browser);
    command.push(await timed(() => spawnSync(binary, ["render", bench.path(`corpus/real-size/${name}`)], { cwd: bench.folder })));
    await bench.add(`corpus/real-size/${name}`);
    await bench.press("Read");
    page.push(await timed(() => bench.press("Show the report").then(() => bench.page.waitForFunction(() => document.querySelector(".sheet")))));
    await bench.close();
  }
  console.log(`| \`${name.replace(".contract", "")}\` | ${median(command).toFixed(0)} | ${median(page).toFixed(0)} | ${(median(page) / median(command)).toFixed(1)} |`);
}
await browser.close();
