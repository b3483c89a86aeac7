// `jostle run FILE --ticks N --log F`, through the JavaScript package.

import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { parseArgs } from "node:util";

import { init } from "jostle";
import { isSafeNumber, parse, stringify } from "lossless-json";

import { Scene } from "./scene.js";
import { hashOf, logLine } from "./report.js";

/** Keeps all 64 bits of a `user`. @param {string} text */
const parseNumber = (text) => (/^\d+$/.test(text) && !isSafeNumber(text) ? BigInt(text) : Number(text));

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { ticks: { type: "string", default: "600" }, log: { type: "string" } },
  });
  const [verb, file] = positionals;
  if (verb !== "run" || positionals.length !== 2 || !/^\d+$/.test(values.ticks)) {
    throw new Error("usage: run run FILE [--ticks N] [--log F]");
  }
  await init();
  const scene = new Scene(parse(new TextDecoder().decode(readFileSync(file)), null, parseNumber));
  const log = values.log === undefined ? null : openSync(values.log, "w");
  for (let tick = 0; tick < Number(values.ticks); tick++) {
    const answers = scene.step();
    if (log !== null) writeSync(log, `${stringify(logLine(scene, answers))}\n`);
  }
  if (log !== null) closeSync(log);
  console.log(hashOf(scene.world));
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
