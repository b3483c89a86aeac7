import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { test } from "node:test";
import { ADMIN_TOKEN, join, start, startServer, until } from "../../tests/harness.js";
import { startBot } from "./bot.js";
import { FIRE, decodeAim, encodeAim } from "./controls.js";

function startBackend(t, server, ...flags) {
  const main = fileURLToPath(new URL("main.js", import.meta.url));
  return start(t, process.execPath, [main, server.url, ...flags], { JOSTLE_ADMIN_TOKEN: ADMIN_TOKEN });
}

const heard = (player, kind) => player.messages.filter((message) => message.kind === kind);
const scores = (message) => Object.fromEntries(message.scores.map(({ name, score }) => [name, score]));

/** Ada and Bob face each other along y = 3, in a room that steps only when told. */
async function startDuel(t) {
  const server = await startServer(t);
  const backend = await startBackend(t, server);
  const [ada, bob] = [await join(t, server, "arena", "Ada"), await join(t, server, "arena", "Bob")];
  await until("the rules greet both", () => heard(ada, "help").length && heard(bob, "help").length);
  const step = async (ticks) => (await server.ask("POST", "rooms/arena/step", { ticks })).tick;
  const place = async (player, min) => {
    await server.ask("POST", "rooms/arena/commands", { commands: [{ do: "teleport", body: player.own.body, min }] });
    return step(2);
  };
  const fireAtBob = async (tick) => {
    const sequence = ada.sendInput({ tick, buttons: FIRE, payload: encodeAim([1, 0]) });
    await until("the shot is taken", async () => {
      const now = await step(1);
      await until("Ada sees the step", () => ada.tick >= now);
      return ada.own.sequence === sequence;
    });
  };
  await place(ada, [2.5, 2.5]);
  await place(bob, [20, 2.5]);
  return { server, backend, ada, bob, step, place, fireAtBob };
}

test("bots fight until one scores", async (t) => {
  const server = await startServer(t);
  await startBackend(t, server, "--bots", "5");
  const messages = [];
  const bot = startBot(server.url, { name: "Ada" }, { onMessage: (message) => messages.push(message) });
  t.after(() => bot.leave());

  const frag = await until("a frag", () => heard({ messages }, "frag")[0]);
  assert.ok(frag.scores.length >= 2 && frag.scores.some(({ score }) => score > 0));
});

test("a shot hits where the shooter saw its target, but only so far back", async (t) => {
  const { server, ada, bob, step, place, fireAtBob } = await startDuel(t);
  const seen = await step(1);
  await place(bob, [20, 6]);
  await fireAtBob(seen);
  await until("the hit", () => heard(bob, "hit").length === 1);

  await step(20);
  await fireAtBob(seen);
  // The rules cast the ray before they hear of Carol, so a hit would reach Bob before the news of her.
  const carol = await join(t, server, "arena", "Carol");
  await until("the rules greet Carol", async () => (await step(1)) && heard(carol, "help").length);
  await until("Bob hears of her", () => heard(bob, "join").some(({ text }) => text === "Carol joined"));
  assert.equal(heard(bob, "hit").length, 1);
  assert.equal(heard(ada, "hit").length, 0, "only the victim is told");
});

test("three hits score, the score outlives the backend, and a leaver is struck off", async (t) => {
  const { server, backend, ada, bob, step, fireAtBob } = await startDuel(t);
  for (const health of [2, 1, 0]) {
    await fireAtBob(await step(15));
    await until(`health ${health}`, () => heard(bob, "hit").at(-1)?.health === health);
  }
  assert.deepEqual(scores(await until("the frag", () => heard(ada, "frag")[0])), { Ada: 1, Bob: 0 });

  await backend.stop();
  await until("the room has no backend", async () => !(await server.ask("GET", "rooms/arena")).backend);
  await startBackend(t, server);
  await server.ask("POST", "rooms/arena/resume");
  bob.leave();
  assert.deepEqual(scores(await until("the leave", () => heard(ada, "leave")[0])), { Ada: 1 });
  await until("no tracer is left", () => [...ada.bodies.values()].every(({ look }) => (look & 3) !== 2));
});

test("rubbish is no aim", () => {
  assert.deepEqual(decodeAim(encodeAim([5, 0]).toString("base64")), [1, 0]);
  for (const payload of ["", "AA==", encodeAim([NaN, 0]).toString("base64")]) assert.equal(decodeAim(payload), null);
});
