// The viewer that is built into the binary, in a real Chromium.

/* global document */

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { ADMIN_TOKEN, join, makeLand, startServer, until } from "./harness.js";
import { HOSTILE, ONE_WAY, OTHER_PLAYER, STATIC, findColour, open, play, shows, startYard } from "./pages.js";

test("two pages join, one moves, and the other sees it", async (t) => {
  const server = await startYard(t);
  const [ada, bob] = [await open(t, server, { room: "yard" }), await open(t, server, { room: "yard" })];
  await play(ada, "Ada");
  await play(bob, "Bob");
  const start = await until("Bob sees Ada", () => findColour(bob, OTHER_PLAYER));

  await ada.keyboard.down("ArrowRight");
  await until("Bob sees her go right", async () => {
    return (await findColour(bob, OTHER_PLAYER))?.left > start.left + 5 * start.width;
  });
  await ada.keyboard.up("ArrowRight");

  const seats = await server.ask("GET", "rooms/yard/players");
  await ada.reload();
  await shows(ada, "#connection", "playing");
  assert.deepEqual(await server.ask("GET", "rooms/yard/players"), seats, "a reload keeps the body");

  await ada.click("#play");
  await until("Bob sees her leave", async () => !(await findColour(bob, OTHER_PLAYER)));
});

test("a spectator picks a room, sees its tick time, pans and zooms", async (t) => {
  const server = await startYard(t);
  await join(t, server, "yard", "Ada");
  const page = await open(t, server, {});
  await shows(page, "#room-name", "main");
  await page.click("#rooms >> text=yard");
  await shows(page, "#bodies", "3");
  const { phases_ms: phases } = await server.ask("GET", "rooms/yard");
  assert.deepEqual(await page.locator("#phases .name").allTextContents(), phases.map(([name]) => name));
  const start = await until("Ada is drawn", () => findColour(page, OTHER_PLAYER));

  await page.mouse.move(500, 300);
  await page.mouse.down();
  await page.mouse.move(600, 300);
  await page.mouse.up();
  await until("the picture pans", async () => (await findColour(page, OTHER_PLAYER))?.left === start.left + 100);
  await page.mouse.wheel(0, 400);
  await until("the picture shrinks", async () => (await findColour(page, OTHER_PLAYER))?.width < 0.7 * start.width);
});

test("with the admin token, a page pauses, steps, inspects, removes and spawns", async (t) => {
  const server = await startYard(t);
  const page = await open(t, server, { room: "yard" });
  await page.fill("#token", "wrong");
  await page.press("#token", "Enter");
  await page.waitForSelector("#notices .error");
  assert.equal(await page.isVisible("#pause"), false);
  await page.fill("#token", ADMIN_TOKEN);
  await page.press("#token", "Enter");

  await page.click("#pause");
  await page.waitForSelector("#paused");
  const { tick, paused } = await server.ask("GET", "rooms/yard");
  assert.ok(paused);
  await page.click("#step");
  await shows(page, "#tick", (tick + 1).toLocaleString("en"));

  const inspectMiddle = (id) =>
    until(`body ${id} is inspected`, async () => {
      await page.click("#world");
      return (await page.textContent("#inspected-title")) === `Body ${id}`;
    });
  await inspectMiddle(1);
  await page.click("#remove");
  await shows(page, "#bodies", "1");
  await page.check("#tool-spawn");
  await page.click("#world");
  await shows(page, "#bodies", "2");
  await page.check("#tool-inspect");
  await inspectMiddle(3);

  await page.click("#pause");
  await until("the room runs", async () => (await server.ask("GET", "rooms/yard")).tick > tick + 1);
});

test("slopes of every sort are drawn and picked as triangles, whichever way y points", async (t) => {
  const server = await startServer(t);
  const slopes = [
    { kind: "static", slope: ["-x", "+y"] },
    { kind: "static", slope: ["+x", "+y"], one_way: "+y" },
    { kind: "kinematic", slope: ["-x", "-y"] },
    { kind: "static", slope: ["+x", "-y"], sensor: true },
  ].map((keys, index) => ({ ...keys, center: [10 * index - 15, 0], size: [8, 8] }));
  const backdrop = { kind: "static", sensor: true, center: [0, 0], size: [40, 10] };
  await server.ask("POST", "rooms", { name: "slopes", scene: { format: 1, bodies: [backdrop, ...slopes] } });
  const page = await open(t, server, { room: "slopes", token: ADMIN_TOKEN });
  await shows(page, "#connection", "watching");
  await page.check("#tool-inspect");
  const { width, height } = await page.locator("#world").boundingBox();
  const scale = (0.94 * width) / 40;
  const green = ({ x, y }) =>
    page.evaluate((at) => document.querySelector("canvas").getContext("2d").getImageData(...at, 1, 1).data[1], [x, y]);

  for (const up of [1, -1]) {
    for (const [index, { center, slope }] of slopes.entries()) {
      const [x, y] = slope.map((side) => (side[0] === "+" ? 1 : -1));
      const [inside, outside] = [-1.3, 1.3].map((out) => ({
        x: width / 2 + (center[0] + out * x) * scale,
        y: height / 2 - up * out * y * scale,
      }));
      await until(`slope ${index} is drawn`, async () => (await green(inside)) > (await green(outside)) + 5);
      for (const [position, id] of [[inside, index + 2], [outside, 1]]) {
        await page.click("#world", { position });
        await shows(page, "#inspected-title", `Body ${id}`);
        await page.keyboard.press("Escape");
      }
    }
    await page.click("#flip");
  }
});

test("cells are drawn as the same static bodies are, and are inspected and removed", async (t) => {
  const server = await startServer(t);
  const kinds = [{}, { min: [0, 1.5], size: [2, 0.5], one_way: "+y" }, { slope: ["-x", "+y"] }, { sensor: true }];
  const fills = kinds.map((_, kind) => ({ at: [-1, 2 * kind - 2], count: [3, 1], kind }));
  const bodies = fills.flatMap(({ at: [, y], kind }) =>
    [-3, -1, 1].map((x) => ({ kind: "static", size: [2, 2], ...kinds[kind], min: [x, 2 * y + 3 + (kinds[kind].min?.[1] ?? 0)] })),
  );
  const settings = { extent: { min: [-10, -16], size: [20, 32] }, quantum: 0.25 };
  const grids = [{ name: HOSTILE, min: [-1, 3], cell: [2, 2], kinds, fills }];
  await server.ask("POST", "rooms", { name: "bodies", settings, scene: { format: 1, bodies } });
  await server.ask("POST", "rooms", { name: "cells", settings, scene: { format: 1, grids } });
  const pictures = [];
  let page;
  for (const room of ["bodies", "cells"]) {
    page = await open(t, server, { room, token: ADMIN_TOKEN });
    await until(`the ${room} are drawn`, () => findColour(page, ONE_WAY));
    pictures.push(await page.evaluate(() => document.querySelector("canvas").toDataURL()));
  }
  assert.ok(pictures[0] === pictures[1], "the two pictures are the same");

  await page.click("#world");
  await shows(page, "#inspected-title", `Cell ${HOSTILE}[0,-2]`);
  assert.equal(await page.locator("img").count(), 0);
  await page.click("#remove");
  await until("the cell is empty", async () => (await server.ask("GET", "rooms/cells")).cells === 11);
});

test("a vast grid is drawn whole and from near, and follows edits", async (t) => {
  const server = await startServer(t);
  const { set } = await makeLand(server);
  const page = await open(t, server, { room: "land" });
  const { width } = await page.locator("#world").boundingBox();
  await until("all the ground is drawn", async () => (await findColour(page, STATIC))?.width > 0.93 * width);
  await set([1000, 300], [2000, 200], 2);
  const afar = await until("the edit is drawn", () => findColour(page, ONE_WAY));
  assert.ok(Math.abs(afar.width - 0.47 * width) < 2);

  for (let step = 0; step < 12; step++) await page.click("#zoom-in");
  await until("ledges fill the canvas", async () => (await findColour(page, ONE_WAY))?.width >= width - 1);
  await set([1000, 300], [2000, 200], null);
  await until("they are gone", async () => !(await findColour(page, ONE_WAY)));
});

test("hostile names and messages stay text", async (t) => {
  const server = await startYard(t);
  await assert.rejects(server.ask("POST", "rooms", { name: HOSTILE }));
  // The server refuses such a name, so the list is made up here: the page must not count on that.
  const listHostileRoom = (page) =>
    page.route("**/v1/rooms", (route) => route.fulfill({ json: { rooms: [{ name: HOSTILE, players: 0 }] } }));
  const page = await open(t, server, { room: HOSTILE, token: ADMIN_TOKEN }, listHostileRoom);
  await shows(page, "#rooms .name", HOSTILE);
  await shows(page, "#room-name", HOSTILE);
  await shows(page, "#connection", "closed");
  assert.equal(await page.locator("img").count(), 0);
  assert.ok(!page.url().includes(ADMIN_TOKEN));

  await page.goto(new URL("#room=yard", server.url).href);
  await shows(page, "#connection", "watching");
  await server.ask("POST", "rooms/yard/commands", { messages: [{ data: { text: HOSTILE } }] });
  await shows(page, "#notices", HOSTILE);
  await until("the crate's name is shown", async () => {
    await page.click("#world");
    return (await page.textContent("#inspected")).includes(HOSTILE);
  });
  assert.equal(await page.locator("img").count(), 0);
});

test("an admin plays, pauses and seeks a recording", async (t) => {
  const folder = mkdtempSync(path.join(tmpdir(), "jostle-"));
  const server = await startServer(t, "--rooms", "0", "--record", folder);
  t.after(() => rmSync(folder, { recursive: true }));
  const scene = { format: 1, bounds: { min: [0, 0], size: [100, 20] } };
  await server.ask("POST", "rooms", { name: "race", scene, settings: { player: { size: [2, 2] }, spawns: [[4, 10]], movement: null } });
  const ada = await join(t, server, "race", "Ada");
  await server.ask("POST", "rooms/race/commands", { commands: [{ do: "set_velocity", body: ada.own.body, velocity: [1.5, 0] }] });
  const { tick: last } = await server.ask("POST", "rooms/race/step", { ticks: 3600 });
  await server.ask("DELETE", "rooms/race");

  const page = await open(t, server, { token: ADMIN_TOKEN });
  await page.click("#recordings >> text=race");
  const start = await until("Ada shows", () => findColour(page, OTHER_PLAYER));
  await until("it plays", async () => (await findColour(page, OTHER_PLAYER))?.left > start.left);
  await page.click("#play-pause");
  await shows(page, "#play-pause", "Play");
  for (const [tick, clock, isFar] of [[last, "1:00", true], [120, "0:02", false]]) {
    await page.locator("#position").fill(String(tick));
    await until(`it is at ${clock}`, async () => (await page.textContent("#clock")).startsWith(clock));
    await until("Ada is there", async () => (await findColour(page, OTHER_PLAYER))?.left > start.left + 20 * start.width === isFar);
  }
});
