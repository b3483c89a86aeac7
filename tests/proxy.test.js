// `deploy/nginx.conf`, in a real nginx: with TLS, a path prefix, and a port that `$host` leaves out.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import WebSocket from "ws";
import { ADMIN_TOKEN, freePort, join, startServer, until } from "./harness.js";
import { open, play } from "./pages.js";

async function startProxy(t, server) {
  const [folder, port] = [mkdtempSync(path.join(tmpdir(), "jostle-")), await freePort()];
  const certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout jostle.key -out jostle.crt";
  execFileSync("openssl", certify.split(" "), { cwd: folder, stdio: "pipe" });
  const site = readFileSync(new URL("../deploy/nginx.conf", import.meta.url), "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("http://127.0.0.1:7878", server.url)
    .replaceAll("/etc/ssl", folder);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  const settings = `daemon off; master_process off; pid pid; events {} http { access_log off; ${folders}\n${site} }`;
  writeFileSync(path.join(folder, "nginx.conf"), settings);
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { env, stdio: "inherit" });
  await once(nginx, "spawn");
  t.after(async () => {
    if (nginx.kill()) await once(nginx, "close");
    rmSync(folder, { recursive: true });
  });
  await until("nginx listens", () => fetch(`http://127.0.0.1:${port}`).catch(() => false));
  return { url: `https://127.0.0.1:${port}/game` };
}

test("a page plays and administers, and a client joins, through nginx", async (t) => {
  const server = await startServer(t);
  const proxy = await startProxy(t, server);
  const page = await open(t, proxy, { token: ADMIN_TOKEN }, undefined, { ignoreHTTPSErrors: true });
  await play(page, "Ada");
  await page.click("#pause");
  await page.waitForSelector("#paused");

  class Trusting extends WebSocket {
    constructor(url) {
      super(url, { rejectUnauthorized: false });
    }
  }
  await join(t, proxy, "main", "Bob", { WebSocket: Trusting });
  assert.equal((await server.ask("GET", "rooms/main")).players, 2);
});
