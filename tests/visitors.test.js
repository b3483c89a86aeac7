// The viewer for those who are no admins: on a phone, with a link, and when things go wrong.

/* global CanvasRenderingContext2D, window */

import assert from "node:assert/strict";
import { test } from "node:test";
import { ADMIN_TOKEN, join, startServer, until } from "./harness.js";
import { OTHER_PLAYER, findColour, open, play, shows, startYard } from "./pages.js";

const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** Keeps the place of each text on the canvas, as `window.texts`. */
const noteTexts = (page) =>
  page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.texts = {};
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
      window.texts[text] = y;
      fillText.call(this, text, x, y, ...rest);
    };
  });

const seats = async (server, room = "yard") => (await server.ask("GET", `rooms/${room}/players`)).players;

async function ownBody(server, room) {
  const [{ body }] = await seats(server, room);
  return (await server.ask("GET", `rooms/${room}/bodies/${body}`)).body;
}

test("on a phone the game fills the screen, and fingers run, jump and pinch", async (t) => {
  const server = await startServer(t);
  const scene = { format: 1, gravity: [0, -30], bodies: [{ kind: "static", min: [-500, -1], size: [1000, 1] }] };
  const settings = { spawns: [[0, 0.5], [-2, 0.5]], player: { size: [1, 1] }, extent: { min: [-50, -20], size: [100, 60] } };
  await server.ask("POST", "rooms", { name: "plain", scene, settings });
  const page = await open(t, server, { room: "plain" }, undefined, PHONE);
  await shows(page, "#connection", "watching");
  await page.tap("#play");
  await shows(page, "#connection", "playing");
  assert.ok((await page.locator("#world").boundingBox()).height > 0.9 * PHONE.viewport.height);

  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...places) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
  await join(t, server, "plain", "Bob");
  const bob = await until("Bob is drawn", () => findColour(page, OTHER_PLAYER));
  await touch("touchStart", [170, 300], [220, 300]);
  await touch("touchMove", [145, 300], [245, 300]);
  await touch("touchEnd");
  await until("he is larger", async () => (await findColour(page, OTHER_PLAYER))?.width > 1.6 * bob.width);

  const [stick, jump] = [await page.locator("#stick").boundingBox(), await page.locator("#jump").boundingBox()];
  await touch("touchStart", [stick.x + stick.width - 10, stick.y + stick.height / 2], [jump.x + 30, jump.y + 30]);
  await until("she leaps to the right", async () => (await ownBody(server, "plain")).min.every((along) => along > 1));
  await touch("touchEnd");
  await until("she stands", async () => (await ownBody(server, "plain")).velocity.every((speed) => speed === 0));
});

test("two visitors see each other's names, on lines of their own", async (t) => {
  const server = await startServer(t);
  const settings = { spawns: [[0, 0], [1, 0]], player: { size: [1, 1] }, extent: { min: [-50, -50], size: [100, 100] } };
  await server.ask("POST", "rooms", { name: "pair", scene: { format: 1 }, settings });
  const pages = [await open(t, server, { room: "pair" }, noteTexts), await open(t, server, { room: "pair" }, noteTexts)];
  const names = ["Ada of the North", "Bob of the South"];
  for (const index of [0, 1]) await play(pages[index], names[index]);
  for (const index of [0, 1]) {
    await pages[index].waitForFunction((other) => Math.abs(window.texts[other] - window.texts.You) >= 12, names[1 - index]);
  }
  assert.doesNotMatch(await pages[0].innerText("#play-keys"), /jumps/, "there is no gravity");
});

test("wrong tokens, the room's own link, Back and a reload all leave play as it is", async (t) => {
  const server = await startYard(t);
  const page = await open(t, server, {});
  await play(page, "Ada");
  const before = await seats(server, "main");
  for (const token of ["wrong", "пароль"]) {
    await page.fill("#token", token);
    await page.press("#token", "Enter");
  }
  await until("both are refused", async () => (await page.locator(".error", { hasText: "neither" }).count()) === 2);
  await page.click("#rooms >> text=main");
  await page.goBack();
  await page.reload();
  await shows(page, "#connection", "playing");
  assert.equal(await page.inputValue("#player-name"), "Ada");
  assert.deepEqual(await seats(server, "main"), before);

  const linked = await open(t, server, { room: "yard", token: "пароль" });
  await shows(linked, "#connection", "watching");
  await linked.waitForSelector(".error");
});

test("the keys still play after a click on a tool, and a kicked player is offered Play", async (t) => {
  const server = await startYard(t);
  const page = await open(t, server, { room: "yard", token: ADMIN_TOKEN });
  await play(page, "Ada");
  await page.goto(`${server.url}/#room=yard&token=wrong`);
  await page.waitForSelector(".error");
  await page.click("#tool-inspect");
  await page.keyboard.down("KeyD");
  await until("she moves", async () => (await ownBody(server, "yard")).min[0] > 5);
  await server.ask("POST", "rooms/yard/commands", { kick: [{ player: 1, reason: "out you go" }] });
  await shows(page, "#reason", "Out you go.");
  await shows(page, "#play", "Play");
});

test("a join link is an invitation", async (t) => {
  const server = await startServer(t, "--open=false");
  const { token } = await server.ask("POST", "rooms/main/tokens", { sub: "ada" });
  const page = await open(t, server, { room: "main", token });
  await shows(page, "#connection", "invited");
  await page.click("#play");
  await shows(page, "#connection", "playing");
});

test("it says when the server is silent, when it shows only some bodies, and rooms by number", async (t) => {
  const server = await startServer(t, "--max-visible", "50", "--rooms", "10");
  const page = await open(t, server, {});
  await shows(page, "#cut", "Only the 50 bodies nearest the middle are shown.");
  assert.deepEqual((await page.locator("#rooms .name").allTextContents()).slice(-2), ["room-9", "room-10"]);
  server.child.kill("SIGSTOP");
  await shows(page, "#connection", "silent");
  server.child.kill("SIGCONT");
  await shows(page, "#connection", "watching");
});
