import startLevel from "../generated/level.js";
import startWorld, * as native from "../generated/world.js";
import { defineProperties } from "./body.js";
import { JostleError } from "./errors.js";

/** Where a WebAssembly module is, or the module itself. */
export type WasmSource = string | URL | ArrayBuffer | Uint8Array | CompiledModule;

/** A `WebAssembly.Module`, which a project without the types of the DOM cannot name. */
type CompiledModule = object;

/** The package's two modules, for a host that does not keep them beside its script. */
export interface Modules {
  /** `jostle/jostle.wasm`. */
  wasm?: WasmSource;
  /** `jostle/level.wasm`, which is fetched only by the first `loadLevel`. */
  levelWasm?: WasmSource;
}

let modules: Modules = {};
let isReady = false;

/** Calls `start` only once, unless that fails. */
function once(start: () => Promise<unknown>): () => Promise<void> {
  let started: Promise<unknown> | undefined;
  return async () => {
    started ??= start().catch((error: unknown) => {
      started = undefined;
      throw error;
    });
    await started;
  };
}

const loadWorld = once(async () => {
  await startWorld({ module_or_path: await module(modules.wasm ?? new URL("./jostle.wasm", import.meta.url)) });
  defineProperties();
  isReady = true;
});

/** @internal */
export const loadLevelReader = once(async () => {
  await startLevel({ module_or_path: await module(modules.levelWasm ?? new URL("./level.wasm", import.meta.url)) });
});

/** Loads the WebAssembly. Await it once before making a world; later calls do nothing more. */
export function init(where: Modules = {}): Promise<void> {
  modules = { ...modules, ...where };
  return loadWorld();
}

/** Goes up whenever some world gets another future. Peers and recordings agree only if theirs is the same. */
export function stepVersion(): number {
  return ready().stepVersion();
}

/** @internal */
export function ready(): typeof native {
  if (!isReady) throw new JostleError("system", "jostle is not loaded yet: await init() first");
  return native;
}

async function module(source: WasmSource): Promise<Uint8Array | ArrayBuffer | WebAssembly.Module> {
  return typeof source === "string" || source instanceof URL ? download(await locate(source)) : source;
}

/** Imports from Node by a name that bundlers for the browser leave alone. */
const fromNode = (name: string): Promise<unknown> => import(/* @vite-ignore */ /* webpackIgnore: true */ `node:${name}`);

/** A string is a URL from the page's own or, where there is no page, an HTTP address or a path. @internal */
export async function locate(where: string | URL): Promise<URL> {
  if (where instanceof URL) return where;
  const page = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (page !== undefined || /^(https?|file):/i.test(where)) return new URL(where, page);
  return ((await fromNode("url")) as typeof import("node:url")).pathToFileURL(where);
}

/** @internal */
export async function download(url: URL): Promise<Uint8Array> {
  try {
    if (url.protocol === "file:") {
      return await ((await fromNode("fs/promises")) as typeof import("node:fs/promises")).readFile(url);
    }
    const response = await fetch(url);
    if (url.pathname.includes("/.vite/deps/")) throw new Error('before Vite 8, set optimizeDeps: { exclude: ["jostle"] }');
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new JostleError("system", `cannot read ${url}: ${(cause as Error).message}`, { cause });
  }
}
