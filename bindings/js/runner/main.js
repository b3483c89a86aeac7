// `jostle run FILE --ticks N --log F` and `jostle replay FILE`, through the JavaScript package. Each prints the last hash.

import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { parseArgs } from "node:util";

import { Replay, init } from "jostle";
import { isSafeNumber, parse, stringify } from "lossless-json";

import { Scene } from "./scene.js";
import { hashOf, logLine } from "./report.js";

/** Keeps all 64 bits of a `user`. @param {string} text */
const parseNumber = (text) => (/^\d+$/.test(text) && !isSafeNumber(text) ? BigInt(text) : Number(text));

/** @param {string} file @param {number} ticks @param {string | undefined} logFile */
function run(file, ticks, logFile) {
  const scene = new Scene(parse(new TextDecoder().decode(readFileSync(file)), null, parseNumber));
  const log = logFile === undefined ? null : openSync(logFile, "w");
  for (let tick = 0; tick < ticks; tick++) {
    const answers = scene.step();
    if (log !== null) writeSync(log, `${stringify(logLine(scene, answers))}\n`);
  }
  if (log !== null) closeSync(log);
  return scene.world;
}

/** @param {string} file */
function replay(file) {
  const played = new Replay(readFileSync(file));
  while (played.step());
  return played.world;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { ticks: { type: "string", default: "600" }, log: { type: "string" } },
  });
  const [verb, file] = positionals;
  if (!["run", "replay"].includes(verb) || positionals.length !== 2 || !/^\d+$/.test(values.ticks)) {
    throw new Error("usage: run run FILE [--ticks N] [--log F], or run replay FILE");
  }
  await init();
  console.log(hashOf(verb === "run" ? run(file, Number(values.ticks), values.log) : replay(file)));
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
