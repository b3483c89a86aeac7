// Joins the page to the server: the connection, the keyboard and pointer, and the admin's tools.

import { cellBody, cellUnder } from "./cells.js";
import { Button, Look, Playback, RoomClient, contains, request } from "./client.js";
import { Camera, draw } from "./draw.js";
import * as panel from "./panel.js";

/** @import { Body, Box, Hello, Vector, Welcome } from "./client.js" */
/** @import { Cell } from "./cells.js" */

const { element, field } = panel;

/** @type {Record<string, {right?: number, up?: number, buttons?: number}>} By place on the keyboard. */
const KEYS = {
  ArrowLeft: { right: -1 },
  KeyA: { right: -1 },
  ArrowRight: { right: 1 },
  KeyD: { right: 1 },
  ArrowUp: { up: 1, buttons: Button.JUMP },
  KeyW: { up: 1, buttons: Button.JUMP },
  ArrowDown: { up: -1, buttons: Button.DROP },
  KeyS: { up: -1, buttons: Button.DROP },
  Space: { buttons: Button.JUMP },
  KeyJ: { buttons: 4 },
  KeyK: { buttons: 8 },
  KeyL: { buttons: 16 },
};
// A spectator asks for more than the canvas shows, so that panning uncovers no emptiness.
const VIEW_MARGIN = 1.5;
const DRAG_PIXELS = 4;

const server = new URL(".", location.href).href;
const canvas = /** @type {HTMLCanvasElement} */ (element("world"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const camera = new Camera();
/** @type {Set<string>} */
const heldKeys = new Set();

let room = "";
let token = sessionStorage.getItem("token") ?? "";
let admin = false;
let playing = false;
let sentView = "";
/** @type {RoomClient | undefined} */
let client;
/** @type {Playback | undefined} */
let playback;
/** @type {Body[]} */
let drawnBodies = [];
/** @type {number | Cell | undefined} */
let selected;
/** @type {Map<number, string>} */
let labels = new Map();

// The connection

async function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  if (address.has("token")) {
    rememberToken(address.get("token") ?? "");
    // Out of the address bar, from which it would be shared by accident.
    address.delete("token");
    history.replaceState(null, "", `#${address}`);
  }
  await checkAdmin().catch(panel.showError);
  room = address.get("room") || (await defaultRoom());
  labels = new Map();
  select(undefined);
  connect(sessionStorage.getItem(seatKey()) !== null);
  await refreshRooms();
}

async function defaultRoom() {
  const names = (await listRooms().catch(() => [])).map(({ name }) => name);
  return names.includes("main") ? "main" : (names[0] ?? "main");
}

/** Where `resume` is kept, so that a reloaded page gets its body back. */
function seatKey() {
  return `seat:${room}`;
}

/** @param {boolean} asPlayer */
function connect(asPlayer) {
  client?.leave();
  playback = undefined;
  playing = asPlayer;
  sentView = "";
  heldKeys.clear();
  if (!playing) sessionStorage.removeItem(seatKey());
  panel.showSeat(room, playing);
  panel.showConnection("connecting");
  client = new RoomClient(server, room, hello(), {
    onWelcome: welcomed,
    onUpdate: (update) => playback?.push(update, performance.now()),
    onStatus: panel.showStatus,
    onMessage: panel.showMessage,
    onClose: ({ reason, retrying }) => {
      if (!retrying) sessionStorage.removeItem(seatKey());
      panel.showConnection(retrying ? "reconnecting" : "closed", reason || "The connection was lost.");
    },
  });
}

/** @returns {Hello} */
function hello() {
  if (!playing) return { type: "watch", token: token || undefined, status: true, grids: true };
  return {
    type: "join",
    token: token || undefined,
    name: field("player-name").value || undefined,
    resume: sessionStorage.getItem(seatKey()) ?? undefined,
    status: true,
    grids: true,
  };
}

/** @param {Welcome} welcome */
function welcomed(welcome) {
  // A reconnection leaves the camera where it was.
  if (!playback) {
    camera.yUp = welcome.gravity[1] <= 0;
    fitCamera();
    field("spawn-size").value = String(Number((Math.max(...playingSize(welcome)) / 48).toPrecision(1)));
  }
  playback = new Playback(welcome);
  if (welcome.player) sessionStorage.setItem(seatKey(), welcome.player.resume);
  panel.showConnection(playing ? "playing" : "watching");
  sendHeldKeys();
}

function sendView() {
  if (playing || !playback) return;
  const view = camera.view(VIEW_MARGIN);
  if (JSON.stringify(view) !== sentView) client?.setView(view);
  sentView = JSON.stringify(view);
}

// The picture

function fitCamera() {
  const welcome = client?.welcome;
  if (welcome) camera.fit(playing ? { min: [0, 0], size: playingSize(welcome) } : welcome.extent);
}

/**
 * A player may be told of more than the whole room, which is too far out to play at.
 * @param {Welcome} welcome
 * @returns {Vector}
 */
function playingSize({ view, extent }) {
  return [Math.min(view[0], 0.8 * extent.size[0]), Math.min(view[1], 0.8 * extent.size[1])];
}

function resizeCanvas() {
  camera.width = Math.max(1, canvas.clientWidth);
  camera.height = Math.max(1, canvas.clientHeight);
  const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

function drawFrame() {
  requestAnimationFrame(drawFrame);
  resizeCanvas();
  drawnBodies = playback?.sample(performance.now()) ?? [];
  const ownBody = client?.own?.body;
  const own = drawnBodies.find(({ id }) => id === ownBody);
  /** @type {Box | null} */
  let sight = null;
  if (own && client?.welcome) {
    const [x, y] = (camera.center = [own.x + own.width / 2, own.y + own.height / 2]);
    const size = client.welcome.view;
    sight = { min: [x - size[0] / 2, y - size[1] / 2], size };
  }
  const selectedBody = typeof selected === "number" ? selected : undefined;
  const selectedCell = typeof selected === "object" ? cellBody(selected) : undefined;
  draw(context, camera, { bodies: drawnBodies, grids: drawnGrids(), ownBody, selectedBody, selectedCell, labels, sight });
}

function drawnGrids() {
  return [...(playback?.grids.values() ?? [])];
}

// The keyboard and the pointer

function sendHeldKeys() {
  if (!playing || !playback) return;
  let [right, up, buttons] = [0, 0, 0];
  for (const code of heldKeys) {
    right += KEYS[code].right ?? 0;
    up += KEYS[code].up ?? 0;
    buttons |= KEYS[code].buttons ?? 0;
  }
  // The tick on show has been taken, so the input applies at once, and the rules learn what the player saw.
  client?.sendInput({ tick: Math.round(playback.tick), direction: [right, camera.yUp ? up : -up], buttons });
}

function listenToKeyboard() {
  addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === "Escape") select(undefined);
    if (!playing || !(event.code in KEYS)) return;
    event.preventDefault();
    if (heldKeys.has(event.code)) return;
    heldKeys.add(event.code);
    sendHeldKeys();
  });
  addEventListener("keyup", (event) => {
    if (heldKeys.delete(event.code)) sendHeldKeys();
  });
  // A key that is let go in another window is never reported here.
  addEventListener("blur", () => {
    heldKeys.clear();
    sendHeldKeys();
  });
}

function listenToPointer() {
  /** @type {{last: Vector, dragging: boolean} | null} */
  let press = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    press = { last: [event.offsetX, event.offsetY], dragging: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!press || !event.isPrimary) return;
    const [dx, dy] = [event.offsetX - press.last[0], event.offsetY - press.last[1]];
    if (!press.dragging && Math.hypot(dx, dy) < DRAG_PIXELS) return;
    camera.pan([dx, dy]);
    press = { last: [event.offsetX, event.offsetY], dragging: true };
  });
  canvas.addEventListener("pointerup", () => {
    if (press && !press.dragging && admin) useTool(camera.toWorld(press.last)).catch(panel.showError);
    press = null;
  });
  canvas.addEventListener("pointercancel", () => (press = null));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
      camera.zoom(Math.exp(-pixels / 500), [event.offsetX, event.offsetY]);
    },
    { passive: false },
  );
}

// The room list and the admin's tools

/** @param {string} given A join token or the admin token. */
function rememberToken(given) {
  token = given;
  sessionStorage.setItem("token", token);
}

async function checkAdmin() {
  ({ admin } = await request(server, "GET", ["server"], { token }));
  panel.showAdmin(admin);
}

async function signIn() {
  rememberToken(field("token").value.trim());
  field("token").value = "";
  await checkAdmin();
  // It may still be a join token, and open this room.
  if (!playback) connect(playing);
  if (!admin) panel.showError("That is not the admin token.");
  await refreshRooms();
}

/** @returns {Promise<import("./client.js").RoomStatus[]>} */
async function listRooms() {
  return (await request(server, "GET", ["rooms"], { token: admin ? token : undefined })).rooms;
}

/**
 * @param {string} method
 * @param {(string | number)[]} path
 * @param {unknown} [body]
 */
function askRoom(method, path, body) {
  return request(server, method, ["rooms", room, ...path], { token, body });
}

async function refreshRooms() {
  try {
    panel.showRooms(await listRooms(), room);
    if (!admin || !playback) return;
    /** @type {{players: {body: number, name: string | null}[]}} */
    const { players } = await askRoom("GET", ["players"]);
    labels = new Map(players.map(({ body, name }) => [body, name ?? ""]));
  } catch {
    // The connection's badge tells of a server or a room that is gone, and the next refresh tries again.
  }
}

/** @param {Vector} point */
async function useTool(point) {
  if (!field("tool-spawn").checked) return select(pick(point));
  const size = field("spawn-size").valueAsNumber;
  if (!(size > 0)) throw new Error("The size must be above 0.");
  const body = { kind: field("spawn-kind").value, center: point, size: [size, size] };
  await askRoom("POST", ["commands"], { commands: [{ do: "spawn", body }] });
}

/**
 * The smallest solid body or cell there, or else the smallest sensor.
 * @param {Vector} point
 */
function pick(point) {
  /** @param {Body} body */
  const area = ({ look, width, height }) => width * height * (look & Look.SLOPE ? 0.5 : 1);
  const cells = drawnGrids().map((grid) => cellUnder(grid, point));
  return [...drawnBodies, ...cells]
    .flatMap((it) => {
      const body = "grid" in it ? cellBody(it) : it;
      return body && contains(body, point) ? [{ ...body, choice: "grid" in it ? it : it.id }] : [];
    })
    .sort((a, b) => (a.look & Look.SENSOR) - (b.look & Look.SENSOR) || area(a) - area(b))
    .at(0)?.choice;
}

/** @param {number | Cell | undefined} choice */
function select(choice) {
  selected = choice;
  if (choice === undefined) panel.showInspected(null);
  else refreshInspector();
}

async function refreshInspector() {
  const choice = selected;
  if (choice === undefined) return;
  const body = typeof choice === "number" ? choice : `${choice.grid.id}[${choice.at}]`;
  const inspected = await askRoom("GET", ["bodies", body]).catch(() => null);
  if (choice !== selected) return;
  if (inspected) panel.showInspected(inspected);
  else select(undefined);
}

async function removeSelected() {
  const command =
    typeof selected === "object"
      ? { do: "set_cells", grid: selected.grid.id, at: selected.at, count: [1, 1], kind: null }
      : { do: "remove", body: selected };
  await askRoom("POST", ["commands"], { commands: [command] });
  select(undefined);
}

/** @param {"pause" | "resume" | "step"} action */
async function control(action) {
  panel.showStatus(await askRoom("POST", [action]));
}

function togglePlaying() {
  connect(!playing);
  canvas.focus();
}

/**
 * @param {string} id
 * @param {"click" | "submit"} type
 * @param {() => unknown} action
 */
function on(id, type, action) {
  element(id).addEventListener(type, async (event) => {
    event.preventDefault();
    try {
      await action();
    } catch (error) {
      panel.showError(error);
    }
  });
}

/**
 * Unlike `setInterval`, it lets no requests pile up on a slow server.
 * @param {number} milliseconds
 * @param {() => unknown} action
 */
function every(milliseconds, action) {
  setTimeout(async () => {
    if (!document.hidden) await action();
    every(milliseconds, action);
  }, milliseconds);
}

on("seat", "submit", togglePlaying);
on("sign-in", "submit", signIn);
on("pause", "click", () => control(element("paused").hidden ? "pause" : "resume"));
on("step", "click", () => control("step"));
on("remove", "click", removeSelected);
on("deselect", "click", () => select(undefined));
on("zoom-in", "click", () => camera.zoom(1.5, [camera.width / 2, camera.height / 2]));
on("zoom-out", "click", () => camera.zoom(1 / 1.5, [camera.width / 2, camera.height / 2]));
on("fit", "click", fitCamera);
on("flip", "click", () => (camera.yUp = !camera.yUp));
addEventListener("hashchange", followAddress);
listenToKeyboard();
listenToPointer();
drawFrame();
await followAddress();
every(100, sendView);
every(250, refreshInspector);
every(1500, refreshRooms);
