// The workers in which the engine runs, and the bar that shows their progress and stops them.

import { button, h } from "./dom.ts";
import type { Answers, Jobs, Reply, Request } from "./protocol.ts";

declare const WORKER_SOURCE: string;

const SHOWN_AFTER_MS = 250;

/** The work was ended before it had a result. */
export class Stopped extends Error {
  constructor(readonly isByThePerson: boolean) {
    super("It was stopped, so there is no result.");
  }
}

function unpack(): Promise<ArrayBuffer> {
  const letters = atob(document.getElementById("engine")?.textContent ?? "");
  const packed = new Uint8Array(letters.length).map((_, position) => letters.charCodeAt(position));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked).arrayBuffer();
}

const unpacking = unpack();
const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const working = new Map<Lane, string>();
const words = h("span", { role: "status" });
const stop = button("Stop", () => [...working.keys()].forEach((lane) => lane.stop(true)));
export const progressBar = h("aside", { id: "working", "aria-label": "Progress" }, words, stop);

function showProgress(): void {
  words.textContent = [...working.values()].at(-1) ?? "";
  stop.hidden = working.size === 0;
  progressBar.classList.toggle("idle", working.size === 0);
}
showProgress();

/** One job at a time: a new one ends the one before it. */
export class Lane {
  private worker: Worker | undefined;
  private abandon: ((reason: Stopped) => void) | undefined;

  async run<Name extends keyof Jobs>(name: Name, given: Jobs[Name][0], files: [string, Uint8Array][], answers: Answers = {}): Promise<Jobs[Name][1]> {
    const engine = await unpacking;
    this.stop(false);
    const request: Request = { engine: this.worker ? undefined : engine, job: { name, ...given }, files, answers };
    const worker = (this.worker ??= new Worker(workerAddress));
    let [latest, isShown] = ["Working", false];
    const show = () => {
      if (isShown) working.set(this, `${latest}…`);
      showProgress();
    };
    const timer = setTimeout(() => {
      isShown = true;
      show();
    }, SHOWN_AFTER_MS);
    return new Promise((resolve, reject) => {
      const end = (settle: () => void) => {
        clearTimeout(timer);
        [this.abandon, isShown, worker.onmessage] = [undefined, false, null];
        working.delete(this);
        showProgress();
        settle();
      };
      this.abandon = (reason) => end(() => reject(reason));
      worker.onerror = (event) => end(() => reject(new Error(`The browser could not start the engine. ${event.message ?? ""}`)));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("progress" in data) {
          latest = data.progress;
          show();
        } else {
          end(() => ("result" in data ? resolve(data.result as Jobs[Name][1]) : reject(new Error(data.failure))));
        }
      };
      worker.postMessage(request);
    });
  }

  stop(isByThePerson: boolean): void {
    if (!this.abandon) return;
    this.worker?.terminate();
    this.worker = undefined;
    this.abandon(new Stopped(isByThePerson));
  }
}
