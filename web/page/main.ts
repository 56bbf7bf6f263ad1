// The page: the person's files, and one screen at a time.

import type { Screen } from "./command.ts";
import { button, fill, h } from "./dom.ts";
import { progressBar } from "./engine.ts";
import { filesPanel } from "./files.ts";
import { pages } from "./pages.ts";
import { signing } from "./sign.ts";
import { trying } from "./trial.ts";
import { verifying } from "./verify.ts";
import { writing } from "./write.ts";

const screens = [verifying, pages.reading, trying, pages.standing, pages.comparing, writing, signing];
const tabs = new Map(screens.map((screen) => [screen, button(screen.name, () => show(screen))]));
const main = h("main", { tabindex: "-1" });

// Only one is in the document, since the reports of two would share their anchors.
function show(screen: Screen): void {
  tabs.forEach((tab, own) => (tab.ariaCurrent = own === screen ? "page" : null));
  history.replaceState(null, "", `#${screen.name}`);
  fill(main, screen.element);
  screen.wake?.();
}

const named = () => screens.find((screen) => location.hash === `#${screen.name}`);

addEventListener("hashchange", () => {
  const screen = named();
  if (!screen || screen.element.isConnected) return;
  show(screen);
  main.focus();
});
document.body.append(filesPanel, h("nav", { "aria-label": "Jobs" }, ...tabs.values()), main, progressBar);
show(named() ?? verifying);
