// Each job of the workbench, as a person does it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { job } from "./support.js";

const GRANT = `/// A club draws on a grant.
contract grant
term 2027-01-01 .. 2027-12-31
party funder "The Town"
party club
unit EUR
account club_bank: EUR
pool fund: EUR = 12 EUR capacity 12 EUR
/// The club gets no more than 12 EUR.
ceiling total: club_bank <= 12 EUR
/// It draws up to 5 EUR at a time.
event draw(amount: EUR[1 .. 5]) by club {
  require amount <= fund else "the fund is too low"
  move amount from fund to club_bank
}
`;

/** With keys for both parties, their list, and `grant.manifest.yaml` that these parties have signed. */
function sealed(bench, ...signers) {
  writeFileSync(bench.path("grant.contract"), GRANT);
  bench.run("genesis grant.contract");
  for (const party of ["funder", "club"]) appendFileSync(bench.path("allowed_signers"), bench.run(`keygen --as ${party} -o ${party}.key`));
  for (const party of signers) bench.run(`sign grant.manifest.yaml --as ${party} --key ${party}.key`);
  return ["grant.manifest.yaml", ...signers.map((party) => `grant.manifest.yaml.${party}.sig`)];
}

async function answers(bench) {
  await bench.page.locator("form").getByRole("button", { name: "Verify" }).click();
  await bench.sees("Do the proofs check?");
  return (await bench.page.locator(".answers .badge").allInnerTexts()).map((text) => text.slice(2));
}

async function draft(bench, source) {
  await bench.press("Write");
  await bench.field("Start from").selectOption("Template: starter");
  await bench.press("Start a draft");
  if (source) await bench.type(source);
}

job("verify gives three answers and the report, and never a stale one", async (bench) => {
  const [manifest, ...signatures] = sealed(bench, "funder", "club");
  await bench.add(manifest);
  assert.deepEqual(await answers(bench), ["yes", "not checked", "not checked"]);
  await bench.add("allowed_signers", signatures[0]);
  assert.equal(await bench.page.locator(".answers").count(), 0);
  assert.deepEqual(await answers(bench), ["yes", "no", "no"]);
  await bench.add(signatures[1]);
  assert.deepEqual(await answers(bench), ["yes", "yes", "yes"]);
  await bench.sees("What is guaranteed");
  await bench.isAccessible();
  bench.run(`render ${manifest} --signers allowed_signers -o expected.html`);
  assert.equal(bench.read(await bench.save("Save this page")), bench.read("expected.html"));

  writeFileSync(bench.path(manifest), bench.read(manifest).replace("12 EUR capacity", "13 EUR capacity"));
  await bench.add(manifest);
  assert.deepEqual(await answers(bench), ["no", "not checked", "not checked"]);
  assert.equal(await bench.page.locator(".sheet").count(), 0);
});

job("a file can be dropped on the page", async (bench) => {
  await bench.page.evaluate((source) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([`\ufeff${source.replaceAll("\n", "\r\n")}`], "-grant.contract"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, GRANT);
  await bench.sees("Added 1 file", "#files");
  await bench.press("Read");
  await bench.press("Show the report");
  await bench.sees("The club gets no more than 12 EUR.");
});

job("a run is tried by keyboard, undone, and saved as a log and as a worked example", async (bench) => {
  await bench.add(...sealed(bench));
  await bench.press("Try");
  const draw = async (amount, line) => {
    await bench.field("amount").fill(amount);
    await bench.page.keyboard.press("Enter");
    await bench.sees(line);
  };
  await draw("5", "Line 1 of 1");
  await bench.sees("fund goes from 12 EUR to 7 EUR", "#latest");
  await bench.field("Let time pass until").fill("2027-03-01");
  await bench.press("Let it pass");
  await bench.sees("Line 2 of 2");
  await draw("4", "Line 3 of 3");
  await bench.press("Undo");
  await bench.sees("Line 2 of 3");
  await draw("5", "Line 3 of 3");
  await draw("five", "could not be done");
  await draw("5", "Line 4 of 4");
  await bench.sees("The fund is too low", "#latest");
  await bench.isAccessible();

  const replayed = JSON.parse(bench.run(`replay grant.manifest.yaml ${await bench.save("Save as a log")} --format json`));
  assert.deepEqual([replayed.state.club_bank, replayed.refused], ["10", [4]]);
  assert.match(bench.read("grant.jsonl").split("\n")[2], /2027-03-01/);
  appendFileSync(bench.path("grant.contract"), bench.read(await bench.save("Save as a worked example")));
  assert.match(bench.run("check grant.contract"), /1 worked example: as expected/);
});

job("the form asks for lists, choices and flags", async (bench) => {
  writeFileSync(bench.path("order.contract"), `contract order party buyer unit EUR enum Speed { slow, fast }
    record Item { price: EUR[1 .. 9], twice: bool } account bank: EUR account shop: EUR
    event buy(items: list[Item] max 3, speed: Speed) {
      for item in items { move (if item.twice then 2 else 1) * item.price from bank to shop }
      if speed == fast { move 100 EUR from bank to shop }
    }`);
  await bench.add("order.contract");
  await bench.press("Try");
  for (const price of ["3", "9", "4"]) {
    await bench.press("Add a line to items");
    await bench.page.keyboard.type(price);
  }
  await bench.page.getByRole("button", { name: "Remove this line" }).nth(1).click();
  await bench.field("twice").last().check();
  await bench.field("speed").selectOption("fast");
  await bench.press("Send it");
  await bench.sees("shop goes from 0 EUR to 111 EUR", "#latest");
  await bench.isAccessible();
});

job("a workbook gives the status that the command gives", async (bench) => {
  await bench.add(...["contract", "xlsx", "map.yaml"].map((ending) => `corpus/ledgers/works.${ending}`));
  await bench.press("Status");
  await bench.field("Mapping").selectOption("works.map.yaml");
  await bench.field("Sheet").fill("Ledger");
  await bench.field("At the end of").fill("2027-06-30");
  await bench.press("Show the status");
  await bench.sees("Balances and variables");
  await bench.isAccessible();
  bench.run("status corpus/ledgers/works.contract corpus/ledgers/works.xlsx --map corpus/ledgers/works.map.yaml --sheet Ledger --on 2027-06-30 -o expected.html", 1);
  assert.equal(bench.read(await bench.save("Save this page")), bench.read("expected.html"));
});

job("two versions give what changes", async (bench) => {
  writeFileSync(bench.path("raised.contract"), GRANT.replaceAll("12 EUR", "20 EUR"));
  await bench.add(...sealed(bench), "raised.contract");
  await bench.press("Compare");
  await bench.field("Earlier version").selectOption("grant.manifest.yaml");
  await bench.field("Later version").selectOption("raised.contract");
  await bench.press("Show the changes");
  await bench.sees("The ceiling total is weaker");
  await bench.isAccessible();
});

job("a draft gets errors and verdicts as it is typed, outlasts a reload, and seals to the command's bytes", async (bench) => {
  await draft(bench);
  await bench.sees("can be sealed", "#summary");
  await bench.type(GRANT.replace("/// A club", "/// 🏗 Å club").replace("<= fund", "<= fnud"));
  await bench.sees("has errors", "#summary");
  assert.equal(await bench.page.locator(".cm-lintRange-error").innerText(), "fnud");

  await bench.type(GRANT.replace("amount <= fund", "fund > 0 EUR"));
  await bench.sees("cannot be sealed", "#summary");
  await bench.sees("VIOLATED", ".cm-content");
  await bench.isAccessible();
  await bench.press("Step through the run that breaks pool-safety/fund/floor");
  await bench.sees("Nothing has happened yet", "#latest");
  const lines = Number((await bench.page.getByText(/^Line 0 of/).innerText()).split(" ").at(-1));
  for (let line = 1; line <= lines; line++) {
    await bench.press("Step forward");
    await bench.sees(`Line ${line} of`);
  }
  await bench.sees("breaks the contract", "#latest");

  await bench.press("Write");
  await bench.type(GRANT.replace("unit EUR", "unit    EUR"));
  await bench.page.reload();
  await bench.press("Tidy the layout");
  await bench.page.waitForFunction(() => document.querySelector(".cm-content").textContent.includes("unit EUR"));
  await bench.sees("can be sealed", "#summary");
  await bench.press("Seal a manifest");
  const manifest = await bench.save("Save starter.manifest.yaml");
  bench.run(`verify ${manifest} --proofs-only --contract ${await bench.save("Save the contract")}`);
  bench.run("genesis starter.contract -o expected.yaml");
  assert.equal(bench.read(manifest), bench.read("expected.yaml"));
});

job("proving shows its progress, and can be stopped", async (bench) => {
  await draft(bench, bench.read("corpus/format2/lottery.contract"));
  await bench.sees("obligations settled", "#working");
  await bench.press("Stop");
  await bench.sees("no verdicts", "#summary");
  await bench.type(GRANT);
  await bench.sees("can be sealed", "#summary");
});

async function signAs(bench, party) {
  await bench.page.locator("nav").getByRole("button", { name: "Sign" }).click();
  await bench.field("You are").fill(party);
  await bench.press("Check and sign");
}

job("a key with a passphrase signs, and is stored nowhere", async (bench) => {
  await bench.add(...sealed(bench, "funder"));
  execFileSync("ssh-keygen", ["-q", "-p", "-a", "1", "-N", "open sesame", "-f", bench.path("club.key")]);
  await bench.add("club.key");
  await signAs(bench, "club");
  await bench.sees("not signed");
  await bench.field("Passphrase").fill("open sesame");
  await signAs(bench, "funder");
  await bench.sees("a signature by another key");
  await signAs(bench, "club");
  await bench.save("Save grant.manifest.yaml.club.sig");
  await bench.isAccessible();
  bench.run("verify grant.manifest.yaml --signers allowed_signers");
  assert.equal(await bench.page.evaluate(() => localStorage.length + sessionStorage.length), 0);
});

job("each new key is another, and signs", async (bench) => {
  await bench.add(...sealed(bench));
  await bench.press("Sign");
  const lines = [];
  for (const party of ["funder", "club"]) {
    await bench.field("You are").fill(party);
    await bench.press("Make a new key");
    lines.push(`${party} ${bench.read(await bench.save(`Save ${party}.key.pub`))}`);
    await bench.field("Your key").selectOption(`${party}.key`);
    await bench.press("Check and sign");
    await bench.save(`Save grant.manifest.yaml.${party}.sig`);
  }
  writeFileSync(bench.path("made"), lines.join(""));
  bench.run("verify grant.manifest.yaml --signers made");
});

job("an amendment is signed only after the signer's own earlier signature, log and consent", async (bench) => {
  const [first, ...signatures] = sealed(bench, "funder", "club");
  writeFileSync(bench.path("grant.contract"), GRANT.replace("<= 12 EUR", "<= 20 EUR").replace("than 12", "than 20"));
  writeFileSync(bench.path("empty"), "");
  bench.run(`amend grant.contract --previous ${first} --log empty --accept ceiling-safety/total --as club --key club.key`);
  await bench.add("grant.1.manifest.yaml", first, "funder.key");
  await signAs(bench, "funder");
  await bench.sees("no signature of yours as funder lies beside it");
  await bench.add(...signatures);
  await signAs(bench, "funder");
  await bench.sees("pass --log with your own log");
  await bench.field("Your own log").selectOption("Nothing has happened yet");
  await bench.press("Check and sign");
  await bench.sees("Do you accept the regression ceiling-safety/total");
  assert.equal(await bench.page.getByRole("button", { name: /^Save/ }).count(), 0);
  await bench.press("Yes, I accept it");
  await bench.save("Save grant.1.manifest.yaml.funder.sig");
  bench.run(`verify ${first} grant.1.manifest.yaml --signers allowed_signers --log empty`);
});

job("hostile text stays text on every screen", async (bench) => {
  const hostile = "<img src=x onerror=alert(1)></script><a href=//x.invalid>y</a>";
  const name = "<img src=x>.contract";
  writeFileSync(bench.path(name), GRANT.replaceAll(/The Town|A club|It draws|The club gets|the fund is too low/g, hostile).replace("<= 12", "<= 11")
    + "id Note register notes: Note\nevent note(text: Note) { append text to notes }\n");
  await bench.add(name);
  const isText = async (within) => {
    await bench.sees(hostile, within);
    assert.equal(await bench.page.locator("img[src], a[href*=invalid], main script").count(), 0);
  };
  await bench.press("Read");
  await bench.press("Show the report");
  await isText(".sheet");
  await bench.press("Try");
  await isText("blockquote");
  await bench.field("Event").selectOption("note");
  await bench.field("text").fill(hostile);
  await bench.press("Send it");
  await isText("#latest");
  await bench.press("Write");
  await bench.field("Start from").selectOption(name);
  await bench.press("Start a draft");
  await isText("#stories");
});

job("its policy lets neither the page nor a worker fetch anything", async (bench) => {
  const refused = await bench.page.evaluate(async () => {
    const source = "fetch('data:,x').then(() => postMessage(false), () => postMessage(true))";
    const worker = new Worker(URL.createObjectURL(new Blob([source])));
    const inWorker = new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
    return [await fetch("data:,x").then(() => false, () => true), await inWorker];
  });
  assert.deepEqual(refused, [true, true]);
  assert.ok(bench.faults.splice(0).some((fault) => fault.includes("Content Security Policy")));
});
