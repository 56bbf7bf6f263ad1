// Runs one request at a time. Each gets a fresh instance, so no key or file stays in its memory.

import type { Reply, Request } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  run(): void;
}

const BETWEEN_REPORTS_MS = 100;

/** The library for zip files asks for JavaScript's clock and randomness, which reading one never needs. */
function refusals(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    (imports[group] ??= {})[name] = () => {
      throw new Error(`the engine may not call ${name}`);
    };
  }
  return imports;
}

let module: WebAssembly.Module | undefined;

addEventListener("message", ({ data: { engine: bytes, job, files, answers } }: MessageEvent<Request>) => {
  let lastReport = 0;
  let hasEnded = false;
  const send = (reply: Reply) => {
    const isProgress = "progress" in reply;
    if (hasEnded || (isProgress && Date.now() - lastReport < BETWEEN_REPORTS_MS)) return;
    [hasEnded, lastReport] = [!isProgress, Date.now()];
    postMessage(reply);
  };
  try {
    module ??= new WebAssembly.Module(bytes ?? new ArrayBuffer(0));
    const bytesAt = (start: number, length: number) => new Uint8Array(engine.memory.buffer, start >>> 0, length >>> 0);
    const hear = (start: number, length: number) => send(JSON.parse(new TextDecoder().decode(bytesAt(start, length))));
    const engine = new WebAssembly.Instance(module, { ...refusals(module), page: { hear } }).exports as unknown as Exports;
    const setting = {
      unix_seconds: Math.floor(Date.now() / 1000),
      utc_offset: -60 * new Date().getTimezoneOffset(),
      seed: [...crypto.getRandomValues(new Uint8Array(32))],
      passphrase: answers.passphrase ?? null,
      confirmed: answers.confirmed ?? [],
    };
    const head = JSON.stringify({ job, setting, files: files.map(([name, content]) => [name, content.length]) });
    const parts = [new TextEncoder().encode(`${head}\n`), ...files.map(([, content]) => content)];
    let at = engine.reserve(parts.reduce((length, part) => length + part.length, 0)) >>> 0;
    for (const part of parts) {
      bytesAt(at, part.length).set(part);
      at += part.length;
    }
    engine.run();
  } catch (error) {
    send({ failure: `The browser could not finish this (${String(error)}), which says nothing about your files. The manifest command may.` });
  }
});
