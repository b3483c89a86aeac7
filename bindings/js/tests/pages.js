// What the tests in a browser share. All that these start ends with test `t`.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { preview } from "vite";

import { launchChromium } from "../../../tests/chromium.js";

export const fromRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const TARGET = resolve(process.env.CARGO_TARGET_DIR ?? fromRoot("target"));

/** `bindings/check` writes them. */
export const PINNED_SCENES = join(TARGET, "pins");

/** A folder outside the checkout, with the tarball installed. */
export function project(t) {
  const root = mkdtempSync(join(tmpdir(), "jostle-"));
  t.after(() => rmSync(root, { recursive: true }));
  cpSync(join(TARGET, "js/node_modules"), join(root, "node_modules"), { recursive: true });
  return root;
}

/** Serves a folder as it is, and gives the address. */
export async function serveFiles(t, root) {
  const where = { host: "127.0.0.1", port: 0 };
  const server = await preview({ root, configFile: false, logLevel: "error", build: { outDir: "." }, preview: where });
  t.after(() => server.close());
  return server.resolvedUrls.local[0];
}

/** The test fails if the page throws. */
export async function openPage(t, url) {
  const [browser, errors] = [await launchChromium(), []];
  t.after(async () => {
    await browser.close();
    assert.deepEqual(errors, []);
  });
  const page = await browser.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  return page;
}
