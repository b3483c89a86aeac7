// The installed package in a real Chromium: from a plain script, and through Vite.

import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { build, createServer, preview } from "vite";

import { PINNED_SCENES, fromRoot, openPage, project, serveFiles } from "./pages.js";

const STRESS_TICKS = 180;

const PROGRAM = `<script type="module">
  import { World, init, loadLevel } from "jostle";
  await init();
  const world = new World();
  (await loadLevel("cave.tmx")).spawn(world);
  world.step();
  document.title = world.bodyCount + " bodies at tick " + world.tick;
</script>`;

/** Where Vite keeps files that it serves as they are. */
function viteProject(t) {
  const root = project(t);
  cpSync(fromRoot("crates/level/tests/fixtures"), `${root}/public`, { recursive: true });
  writeFileSync(`${root}/index.html`, PROGRAM);
  return { root, logLevel: "warn", server: { host: "127.0.0.1", port: 0 }, preview: { host: "127.0.0.1", port: 0 } };
}

async function expectProgram(t, server) {
  t.after(() => server.close());
  const page = await openPage(t, server.resolvedUrls.local[0]);
  await page.waitForFunction("document.title");
  assert.match(await page.title(), /^[1-9]\d* bodies at tick 1$/);
}

test("it loads in Vite's server", async (t) => expectProgram(t, await (await createServer(viteProject(t))).listen()));

test("it loads in Vite's build", async (t) => {
  const settings = viteProject(t);
  await build(settings);
  await expectProgram(t, await preview(settings));
});

test("a plain script gives the pinned hashes", async (t) => {
  const root = project(t);
  cpSync(fromRoot("bindings/js/runner"), `${root}/runner`, { recursive: true });
  cpSync(PINNED_SCENES, `${root}/scenes`, { recursive: true });
  const imports = { jostle: "./node_modules/jostle/dist/jostle.js" };
  writeFileSync(`${root}/index.html`, `<script type="importmap">${JSON.stringify({ imports })}</script>`);
  const page = await openPage(t, await serveFiles(t, root));

  const hashes = await page.evaluate(
    async ([files, ticks]) => {
      const { Replay, init } = await import("jostle");
      const [{ Scene }, { hashOf }] = await Promise.all([import("/runner/scene.js"), import("/runner/report.js"), init()]);
      const found = {};
      for (const file of files) {
        const [response, isScene] = [await fetch(`scenes/${file}`), file.endsWith(".json")];
        const played = isScene ? new Scene(await response.json()) : new Replay(await response.arrayBuffer());
        while ((!isScene || played.world.tick < ticks) && played.step());
        found[file.split(".")[0]] = hashOf(played.world);
      }
      return found;
    },
    [readdirSync(PINNED_SCENES).sort(), STRESS_TICKS],
  );
  const pins = readFileSync(fromRoot("crates/pins/pins.txt"), "utf8").matchAll(/(\w+) +hash (\w+)/g);
  assert.deepEqual(hashes, Object.fromEntries(Array.from(pins, ([, name, hash]) => [name, hash])));
});
