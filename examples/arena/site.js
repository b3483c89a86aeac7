// The one port that players reach: the page, the way into a match, and the rooms' sockets.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { connect } from "node:net";
import path from "node:path";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { Duplex } from "node:stream" */

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
const FILES = new Map([
  ["/", import.meta.resolve("./page/index.html")],
  ["/jostle.js", import.meta.resolve("jostle")],
  ["/jostle.wasm", import.meta.resolve("jostle/jostle.wasm")],
  ...["common.js", "page/game.js", "page/draw.js", "page/hud.js", "page/style.css"].map(
    (file) => /** @type {[string, string]} */ ([`/${file}`, import.meta.resolve(`./${file}`)]),
  ),
]);
const PLAY = /^\/v1\/rooms\/[\w-]+\/play$/;
const JOIN = /^\/join\/([0-9a-f]{32})$/;

/**
 * @param {{host: string, port: number, lag: number}} where `lag` is the milliseconds to add to a round trip.
 * @param {URL} server
 * @param {(visitor: string) => Promise<{room: string, token: string}>} reserve
 * @returns {Promise<number>} The port.
 */
export async function serveSite({ host, port, lag }, server, reserve) {
  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  async function answer({ method, url = "" }, response) {
    // A real game would know its players by their login. Here each tab makes up a secret.
    const [file, visitor] = [FILES.get(url), method === "POST" && url.match(JOIN)?.[1]];
    if (visitor) {
      const { room, token } = await reserve(visitor);
      response.setHeader("content-type", "application/json").end(JSON.stringify({ room, token }));
    } else if (file) {
      const bytes = await readFile(new URL(file));
      response.setHeader("content-type", TYPES[path.extname(file)]).end(bytes);
    } else {
      response.writeHead(404).end();
    }
  }

  const site = createServer((request, response) => answer(request, response).catch(() => response.writeHead(503).end()));
  site.on("upgrade", ({ url = "", rawHeaders }, visitor) => {
    if (!PLAY.test(url)) return visitor.destroy();
    const room = connect({ host: server.hostname, port: Number(server.port), noDelay: true });
    const headers = rawHeaders.map((text, index) => text + (index % 2 ? "\r\n" : ": ")).join("");
    room.write(`GET ${url} HTTP/1.1\r\n${headers}\r\n`, "latin1");
    relay(visitor, room, lag / 2);
    relay(room, visitor, lag / 2);
  });
  await once(site.listen(port, host), "listening");
  return /** @type {AddressInfo} */ (site.address()).port;
}

/**
 * @param {Duplex} from
 * @param {Duplex} to
 * @param {number} delay In milliseconds.
 */
function relay(from, to, delay) {
  from.on("error", () => to.destroy());
  if (delay === 0) return from.pipe(to);
  from.on("data", (bytes) => setTimeout(() => to.write(bytes), delay));
  from.on("end", () => setTimeout(() => to.end(), delay));
}
