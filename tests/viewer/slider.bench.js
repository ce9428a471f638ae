// PFL=build/pfl node tests/viewer/slider.bench.js: how soon the example house follows its sliders.
// A scene is "ready" when the page has been told of it, and "drawn" when it has been given to the graphics driver.
import { fileURLToPath } from "node:url";

import { launch, Session } from "./browser.js";

const MOVES = { frontage: [14, 18, 20, 15, 17], oldest: [60, 200, 90, 150, 110] };

/** Runs in the page. */
async function follow([label, value]) {
  const { document, HTMLInputElement, MutationObserver } = globalThis;
  const view = document.querySelector(".viewport");
  const slider = document.querySelector(`[aria-label="${label} slider"]`);
  const shown = Number(view.dataset.scene);
  const until = (holds) =>
    new Promise((done) =>
      new MutationObserver(() => holds() && done(performance.now() - start)).observe(document.body, {
        attributes: true,
        characterData: true,
        subtree: true,
      }),
    );
  const times = [
    until(() => document.querySelector(".status").textContent.startsWith("Draft")),
    until(() => view.dataset.scene > shown),
    until(() => view.dataset.scene > shown + 1),
  ];
  const start = performance.now();
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(slider, value);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  return Promise.all(times);
}

const browser = await launch();
let end;
const session = new Session({ name: "slider", after: (cleanUp) => (end = cleanUp) }, browser);
const page = await session.view(fileURLToPath(new URL("../../examples/house.pfl", import.meta.url)));
await page.locator('.viewport[data-scene="2"]').waitFor({ timeout: 120_000 });
for (const [label, values] of Object.entries(MOVES)) {
  const runs = [];
  for (const value of values) {
    // Without a graphics card, the last picture is still being drawn by the cores that make the next.
    await page.screenshot();
    runs.push(await page.evaluate(follow, [label, value]));
  }
  const median = (index) => Math.round(runs.map((times) => times[index]).sort((a, b) => a - b)[2]);
  console.log(
    `${label}: draft ready in ${median(0)} ms and drawn in ${median(1)} ms; full quality drawn in ${median(2)} ms`,
  );
}
await end();
await browser.close();
