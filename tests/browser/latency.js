// For the benchmark: prints the seconds from an edit until its table is drawn, and until its theorem is shown.
// Each is the median of some edits, timed inside the page.

import { launch, serve, shows } from "./support.js";

const EDITS = 9;
const GAMES = {
  "one heap": (k) =>
    `def moves(n):\n    for take in (1, 4, ${k + 5}):\n        if take <= n:\n            yield n - take\n`,
  "two heaps": (k) =>
    `def moves(a, b):\n    for k in range(1, min(a, ${k + 2}) + 1):\n        yield a - k, b\n    for k in range(b):\n        yield a, k\n`,
};

/** Runs in the page. A region has its answer when it is next filled; the frame after that has drawn it. */
function timeEdit(rules) {
  const started = performance.now();
  const filled = (id) =>
    new Promise((done) => {
      const drawn = () => requestAnimationFrame(() => done((performance.now() - started) / 1000));
      new MutationObserver(drawn).observe(document.getElementById(id), { childList: true });
    });
  const times = Promise.all(["table-note", "theorem"].map(filled));
  Object.assign(document.getElementById("rules"), { value: rules }).dispatchEvent(new Event("input"));
  return times;
}

const [browser, server] = await Promise.all([launch(), serve()]);
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
  await page.goto(server.url);
  await shows(page, "#theorem", "proved");
  for (const [game, rules] of Object.entries(GAMES)) {
    const times = [];
    for (let edit = 0; edit < EDITS; edit++) {
      times.push(await page.evaluate(timeEdit, rules(edit)));
      await shows(page, "#table", "positions losing");
    }
    const median = (index) => times.map((pair) => pair[index]).sort((a, b) => a - b)[(EDITS - 1) / 2];
    console.log(JSON.stringify({ game, table: median(0), theorem: median(1) }));
  }
} finally {
  server.stop();
  await browser.close();
}
