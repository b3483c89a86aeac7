// What the tests of the viewer share: a browser for the length of the file, a small room, and ways to read a page.

/* global document */

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { launchChromium } from "./chromium.js";
import { startServer, until } from "./harness.js";

export const OTHER_PLAYER = [0xff, 0x70, 0x96];
export const STATIC = [0x2f, 0x3b, 0x59];
export const ONE_WAY = [0x6b, 0x7f, 0xb3];
export const HOSTILE = `<img src=x onerror="document.title='owned'">`;
// The middle of this room is the middle of the crate, so a spectator's canvas is centred on it.
const YARD = {
  name: "yard",
  settings: { player: { size: [1, 1] }, spawns: [[4, 4], [4, 16]] },
  scene: {
    format: 1,
    bounds: { min: [0, 0], size: [40, 20] },
    bodies: [
      { name: HOSTILE, center: [20, 10], size: [2, 2] },
      { kind: "static", min: [14, 0], size: [1, 20] },
    ],
  },
};

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser?.close());

export async function startYard(t) {
  const server = await startServer(t);
  await server.ask("POST", "rooms", YARD);
  return server;
}

/** Opens a page that fails the test if it throws, breaks its content policy or calls another host. */
export async function open(t, server, address, prepare = () => {}, device = {}) {
  const page = await browser.newPage({ viewport: { width: 900, height: 640 }, ...device });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await prepare(page);
  await page.goto(new URL(`#${new URLSearchParams(address)}`, server.url).href);
  return page;
}

export const shows = (page, selector, text) =>
  until(`${selector} shows ${text}`, async () => (await page.textContent(selector)) === text);

export async function play(page, name) {
  await shows(page, "#connection", "watching");
  await page.fill("#player-name", name);
  await page.click("#play");
  await shows(page, "#connection", "playing");
}

/** The span across the canvas of the pixels of one colour, or `null`. */
export function findColour(page, colour) {
  return page.evaluate(([red, green, blue]) => {
    const canvas = document.querySelector("canvas");
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [left, right] = [Infinity, -Infinity];
    for (let at = 0; at < data.length; at += 4) {
      if (data[at] !== red || data[at + 1] !== green || data[at + 2] !== blue) continue;
      left = Math.min(left, (at / 4) % width);
      right = Math.max(right, (at / 4) % width);
    }
    return left <= right ? { left, width: right - left + 1 } : null;
  }, colour);
}
