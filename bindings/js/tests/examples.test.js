// Plays the example page, as a static server gives it.

import assert from "node:assert/strict";
import test from "node:test";

import { fromRoot, openPage, serveFiles } from "./pages.js";

test("the example page can be played", async (t) => {
  const page = await openPage(t, `${await serveFiles(t, fromRoot("bindings/js"))}examples/index.html`);
  page.setDefaultTimeout(120_000);
  const shows = (text) => page.getByText(text).waitFor();
  const openTab = (name) => page.getByRole("link", { name }).click();

  async function pointAt(across, down) {
    const { x, y, width, height } = await page.locator("canvas").boundingBox();
    await page.mouse.move(x + across * width, y + down * height);
  }

  await t.test("the hero runs to a coin, and a restart puts it back", async () => {
    await shows(/Coins: 0 of/);
    await page.keyboard.down("ArrowRight");
    await shows(/Coins: [1-9]/);
    await page.keyboard.up("ArrowRight");
    await page.keyboard.press("r");
    await shows(/Coins: 0 of/);
  });

  await t.test("shots kill the horde", async () => {
    await openTab("Horde");
    await shows("Kills: 0");
    assert.equal(new URL(page.url()).hash, "#horde");
    await pointAt(0.3, 0.2);
    await page.mouse.down();
    await shows(/Kills: [1-9]/);
    await page.mouse.up();
  });

  await t.test("a click throws some of the chosen number of boxes", async () => {
    await openTab("Stress test");
    await page.getByLabel("How many boxes").selectOption("1000");
    await shows(/1,004 bodies · \d+\.\d\d ms a step/);
    await shows("Thrown: 0 · Awake: 0");
    await pointAt(0.5, 0.85);
    await page.mouse.down();
    await shows(/Thrown: [1-9]/);
  });
});
