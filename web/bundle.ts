// Puts the page, its scripts, its styles and the engine into one file, under a policy that lets it fetch nothing.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

function script(entry: string, define: Record<string, string> = {}): string {
  const built = buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false, target: "es2022", define });
  return built.outputFiles.map((file) => file.text).join("");
}

const main = script("page/main.ts", { WORKER_SOURCE: JSON.stringify(script("page/worker.ts")) }).replaceAll("<!--", "\\x3c!--");
const parts: Record<string, string> = {
  POLICY: [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(main).digest("base64")}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; "),
  STYLE: ["../report/src/html/style.css", "page/style.css"].map((path) => readFileSync(path, "utf8")).join("\n"),
  ENGINE: gzipSync(readFileSync(process.env["ENGINE"] ?? "")).toString("base64"),
  SCRIPT: main,
};
const page = readFileSync("page/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name: string) => parts[name] ?? "");
mkdirSync("dist", { recursive: true });
writeFileSync("dist/workbench.html", page);
console.log(`wrote web/dist/workbench.html, ${(Buffer.byteLength(page) / 1e6).toFixed(1)} MB`);
