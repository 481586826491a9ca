// The workbench, used as a person would use it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { choose, copied, launch, serve, shows, visitor } from "./support.js";

const take = (takes) => `def moves(n):\n    for k in ${takes}:\n        if k <= n:\n            yield n - k\n`;
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();

let browser;
let server;
before(async () => {
  // With no time limit, endless rules end only by being cancelled.
  [browser, server] = await Promise.all([launch(), serve("--time-limit", "0")]);
});
after(async () => {
  server?.stop();
  await browser?.close();
});
const visit = (t, options) => visitor(t, browser, server.url, options);

test("an edit, a parameter and misère play each bring a new verdict, theorem and table", async (t) => {
  const page = await visit(t);
  await shows(page, "#verdict", "The first player wins.proved");
  await page.fill("#rules", `M = 3\n${take("range(1, M + 1)")}`);
  await shows(page, "#verdict", "The second player wins.proved");
  await shows(page, "#theorem", /proved.*4/);
  await shows(page, "#table", "60 of 240 positions losing");
  await shows(page, "#steps", /Kind.*Classic.*Sum/);

  await page.getByLabel("M", { exact: true }).fill("5");
  await shows(page, "#table", "40 of 240 positions losing");
  await page.check("#misere");
  await shows(page, "#verdict", "Move to19");
  await page.fill("#rules", `M = 9\n${take("range(1, M + 1)")}`);
  await shows(page, "#table", "24 of 240 positions losing");
});

test("the verdict is for the settings that the controls show", async (t) => {
  const page = await visit(t);
  await page.fill("#rules", `LOW = 1\nHIGH = LOW + 2\n${take("range(LOW, HIGH + 1)")}`);
  await page.getByLabel("LOW", { exact: true }).fill("2");
  await shows(page, "#steps", "{2, 3, 4}");
  await page.getByLabel("HIGH", { exact: true }).fill("3");
  await shows(page, "#steps", "{2, 3}");

  await page.fill("#rules", `TAKES = [1, 3, 4]\n${take("TAKES")}`);
  await page.getByLabel("TAKES", { exact: true }).fill("[1, 2, 3]");
  await shows(page, "#verdict", "The second player wins.");
  await page.fill("#rules", `TAKES = list(range(1, 100))\n${take("TAKES")}`);
  await shows(page, "#verdict", "Move to0");
});

test("the table follows an argument that has no range, and names it", async (t) => {
  const page = await visit(t);
  await page.fill("#position", "1 4 5");
  await page.fill("#rules", "def moves(k, a, b):\n    return [(k, a - i, b) for i in range(1, min(a, k) + 1)]\n");
  await shows(page, "#table", "k = 1");
  await page.fill("#position", "3 4 5");
  await shows(page, "#table", "k = 3");
});

test("a reload keeps the draft that was opened last", async (t) => {
  const page = await visit(t);
  await page.fill("#rules", take("(2, 9)"));
  await choose(page, "Kayles");
  await page.fill("#title", "Later");
  await page.click("#open-gallery");
  await page.locator("li:has(.link) .tile", { hasNotText: "Later" }).click();
  await page.reload();
  await shows(page, "#highlighted", "(2, 9)");
});

test("an error is shown at its line, until it is repaired from the keyboard", async (t) => {
  const page = await visit(t);
  await page.fill("#rules", "def moves(n):\n    if n > 0:\n        yield n / 2\n");
  await shows(page, "#rules-problem", /Line 3.*\/\//);
  assert.match(await page.textContent(".row:nth-child(3).faulty mark"), /\//);
  await page.fill("#rules", "");
  await page.keyboard.type("def moves(n):\nif n > 0:\nyield n // 2");
  assert.equal(await page.inputValue("#rules"), "def moves(n):\n    if n > 0:\n        yield n // 2");
  await shows(page, "#verdict", "Move to10");
  assert.equal(await page.locator(".faulty, .problem").count(), 0);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "misere");

  await page.fill("#rules", "def moves(n):\n    if n > 0:\n        yield n - 1 + 0 // (n - 9)\n");
  await shows(page, "#rules-problem", /Line 3.*zero/);
});

test("a position selected in the table shows its options, its mex and its winning moves", async (t) => {
  const page = await visit(t);
  await choose(page, "Wythoff's game");
  await page.fill("#ranges", "0..9 0..9");
  await shows(page, "#table", "7 of 100 positions losing");
  const { width, height } = await page.locator("#canvas").boundingBox();
  await page.click("#canvas", { position: { x: width - 10, y: height - 10 } });
  assert.equal(await page.inputValue("#position"), "9 9");
  for (const key of ["ArrowLeft", ...Array(8).fill("ArrowUp")]) await page.keyboard.press(key);
  await shows(page, "#options", "mex {0, 1, 2, 3, 4, 5, 7, 8} = 6");
  assert.deepEqual(await page.locator(".option.win .grow").allInnerTexts(), ["1 2"]);
  await page.click("#zoom-in");
  assert.ok((await page.locator("#extent").boundingBox()).width > width);
  await page.click(".option.win");
  await shows(page, "#verdict", "The second player wins.");
});

test("a wrapped table lines up the period", async (t) => {
  const page = await visit(t);
  await page.getByRole("button", { name: "Line up the period" }).click();
  await page.focus("#viewport");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.inputValue("#position"), "41");
  await shows(page, "#pointed", "41: g = 2");
});

async function startPlay(page, game, position) {
  await choose(page, game);
  await page.fill("#position", position);
  await page.click("#tab-play");
  await shows(page, "#history", /^Start/);
  await shows(page, "#play-status", "Your move.");
}

/** Clicks the spots, and waits for the solver's reply or the end. */
async function move(page, ...labels) {
  const before = await page.locator("#history li").count();
  for (const label of labels) await page.getByLabel(label, { exact: true }).or(page.getByText(label)).click();
  await page.locator("#history li").nth(before).waitFor();
  await shows(page, "#play-status", /Your move|win|draw/);
}

test("heaps and pins are played to the end by clicking", async (t) => {
  const page = await visit(t);
  await startPlay(page, "Nim", "2 3");
  await move(page, "Take 2 from piles[1]");
  await move(page, "Take 1 from piles[0]");
  await shows(page, "#play-status", "grundy wins.");
  await page.click("#undo");
  await page.click("#undo");
  await page.click("#hint");
  await shows(page, "#play-status", "You win by moving to2 2proved");

  await startPlay(page, "Kayles", "4");
  await move(page, "Pin 2 of row 1", "Pin 3 of row 1");
  await move(page, "Pin 1 of row 1");
  await shows(page, "#play-status", "You win.");
});

test("boards are played to the end by clicking, and other games from a list", async (t) => {
  const page = await visit(t);
  await startPlay(page, "Cram", "2 2");
  await move(page, "a1", "b1");
  await shows(page, "#play-status", "grundy wins.");
  await startPlay(page, "Chomp", "2 2");
  await move(page, "b2");
  await page.locator(".cell:enabled").click();
  await shows(page, "#play-status", "You win.");
  await startPlay(page, "Domineering", "2 2");
  await move(page, "a1");
  await shows(page, "#play-status", "You win.");
  await startPlay(page, "The Ruler game", "1");
  await page.locator(".moves button").click();
  await shows(page, "#play-status", "You win.");
});

test("a partizan game shows its value and thermograph", async (t) => {
  const page = await visit(t);
  await choose(page, "Domineering");
  await page.fill("#position", "2 3");
  await shows(page, "#value .form", "{2|-1/2}");
  await shows(page, "#value svg", "temperature 5/4, mean value 3/4");
  await shows(page, "#options", /Left’s options3 moves, 1 winning.*Right’s options4 moves, 4 winning/);
});

test("a claim is proved or refuted", async (t) => {
  const page = await visit(t);
  await page.click("#tab-check");
  await page.fill("#claim", "n % 7 in (0, 2)");
  await shows(page, "#checked", "The claim is true.proved");
  await page.fill("#claim", "n % 2 == 0");
  await shows(page, "#checked", "The claim is false, first at4");
});

test("the copied program answers as the page does", async (t) => {
  const page = await visit(t);
  await page.click("#tab-export");
  await page.selectOption("#language", "python");
  await shows(page, "#program", "def ");
  const program = await copied(page, "#copy-program");
  assert.equal(execFileSync("python3", ["-c", program], { input: "20\n21\n", encoding: "utf8" }), "first\nsecond\n");
});

test("a link restores the page in another browser, and the edits that were there are kept", async (t) => {
  const sender = await visit(t);
  const rules = `"""Misère 🎲"""\nM = 2\n${take("range(1, M + 1)")}`;
  await sender.fill("#rules", rules);
  await sender.getByLabel("M", { exact: true }).fill("5");
  await sender.check("#misere");
  await sender.fill("#position", "13");
  await sender.fill("#wrap", "6");
  const link = await copied(sender, "#copy-link");

  const page = await visit(t);
  await page.fill("#rules", take("(2, 9)"));
  await page.reload();
  await shows(page, "#highlighted", "(2, 9)");
  await page.goto(link);
  await shows(page, "#description", "Misère 🎲");
  await shows(page, "#verdict", "The second player wins.");
  const values = await Promise.all(
    ["#rules", "#position", "#wrap", ".parameter input"].map((id) => page.inputValue(id)),
  );
  assert.deepEqual(values, [rules, "13", "6", "5"]);

  await page.goto(link.slice(0, -9));
  await page.locator("#notice", { hasText: "damaged" }).waitFor();
  assert.equal(await page.inputValue("#rules"), rules);
  await page.click("#open-gallery");
  await page.locator("li:has(.link) .tile").click();
  assert.equal(await page.inputValue("#rules"), take("(2, 9)"));
});

test("links and drafts of version 1 still open, and those of a later version are left alone", async (t) => {
  const page = await visit(t);
  const later = JSON.stringify({ version: 2, savedAt: 9e12, draft: { rules: "later" } });
  await page.evaluate(
    (records) => {
      localStorage.clear();
      Object.assign(localStorage, records);
    },
    { "grundy.draft.old": fixture("draft-1.json"), "grundy.draft.later": later },
  );
  await page.reload();
  await shows(page, "#checked", "The claim is true.");
  await page.goto(server.url + fixture("link-1.txt"));
  await shows(page, "#table", "10 of 60 positions losing");
  await shows(page, "#verdict", "Move to19");
  await page.goto(`${server.url}#v2=AAAA`);
  await page.locator("#notice", { hasText: "newer grundy" }).waitFor();
  assert.equal(await page.evaluate(() => localStorage["grundy.draft.later"]), later);
});

test("two tabs on one draft both keep their edits", async (t) => {
  const one = await visit(t);
  const other = await one.context().newPage();
  await other.goto(server.url);
  await shows(other, "#verdict", "wins");
  await one.fill("#rules", take("(1, 5)"));
  await other.waitForFunction(() => Object.values(localStorage).join().includes("(1, 5)"));
  await other.fill("#rules", take("(1, 6)"));
  await Promise.all([one.reload(), other.reload()]);
  await shows(one, "#highlighted", "(1, 5)");
  await shows(other, "#highlighted", "(1, 6)");
});

test("endless rules leave the page usable, and the next edit cancels them", async (t) => {
  const page = await visit(t);
  for (const [rules, route] of [
    ["while True:\n    pass\ndef moves(n):\n    return []", "game"],
    ["def moves(n):\n    while True:\n        pass", "table"],
  ]) {
    const started = page.waitForRequest((it) => it.url().endsWith(route) && it.postData().includes("while True"));
    await page.fill("#rules", rules);
    const request = await started;
    const dropped = page.waitForEvent("requestfailed", (it) => it === request);
    await page.fill("#rules", take("(1, 2, 3)"));
    await dropped;
    await shows(page, "#table", "60 of 240 positions losing");
  }
});

test("endless rules are stopped at the time limit, at their line", async (t) => {
  const impatient = await serve("--time-limit", "0.3");
  t.after(impatient.stop);
  const page = await (await browser.newContext()).newPage();
  await page.goto(impatient.url);
  await shows(page, "#highlighted", "def moves");
  await page.fill("#rules", "def moves(n):\n    return []\nwhile True: pass");
  await shows(page, "#rules-problem", /Line 3Stopped at the time limit of 0.3 s/);
  await page.context().close();
});

test("markup in a docstring, a position or a message stays text", async (t) => {
  const page = await visit(t);
  const markup = "<img/src=x/onerror=alert(1)></title><b>";
  const moves = (side) => `def ${side}_moves(word: str):\n    assert word != "?", "${markup}"\n    if word: yield ""\n`;
  await page.fill("#rules", `"""${markup}"""\n${moves("left")}${moves("right")}`);
  await page.fill("#position", `"${markup}"`);
  await shows(page, "#description", markup);
  await shows(page, "#value svg", markup);
  await page.click("#tab-play");
  await shows(page, "#history", markup);
  assert.equal(await page.locator("main img, main b").count(), 0);
  await page.fill("#position", "?");
  await shows(page, "#verdict", markup);
  assert.equal(await page.locator("main img, main b").count(), 0);
});

test("no view is wider than a narrow screen", async (t) => {
  const page = await visit(t, { viewport: { width: 340, height: 700 }, colorScheme: "dark" });
  await choose(page, "Wythoff's game");
  await shows(page, "#theorem", "proved");
  await page.focus("#tab-explore");
  for (const tab of ["explore", "play", "check", "export"]) {
    await page.locator(`#${tab}:not(:has([aria-busy=true]))`).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, tab);
    await page.keyboard.press("ArrowRight");
  }
});
