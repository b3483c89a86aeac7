// Joins the page to the server: the connection, the controls, and the admin's tools.

import { cellBody, cellUnder } from "./cells.js";
import { Look, Playback, RoomClient, contains, request } from "./client.js";
import { Controls, takesText } from "./controls.js";
import { Camera, draw } from "./draw.js";
import * as panel from "./panel.js";
import { listenToPointer } from "./pointer.js";
import { Transport } from "./transport.js";

/** @import { Body, Box, Hello, Vector, Welcome } from "./client.js" */
/** @import { Cell } from "./cells.js" */

const { element, field } = panel;

// A spectator asks for more than the canvas shows, so that panning uncovers no emptiness.
const VIEW_MARGIN = 1.5;
// The server sends its status twice a second.
const SILENCE_MILLISECONDS = 3000;
const UNAUTHORIZED = 4001;
// How the server refuses a spectator whose token is good for playing.
const MAY_ONLY_PLAY = /does not allow watching/;

const server = new URL(".", location.href).href;
const canvas = /** @type {HTMLCanvasElement} */ (element("world"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const camera = new Camera();
const controls = new Controls(sendControls);
const transport = new Transport((change) => client?.scrub(change));

let room = "";
/** The name of the one that is being watched, in place of a room. */
let recording = "";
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
/** When the server was last heard, while there is a connection. @type {number | undefined} */
let heardAt;

// The connection

async function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const given = address.get("token");
  if (given !== null) {
    if (!token) rememberToken(given);
    // Out of the address bar, from which it would be shared by accident.
    address.delete("token");
    history.replaceState(null, "", `#${address}`);
  }
  await checkAdmin().catch(panel.showError);
  const wanted = address.get("room") || (await defaultRoom());
  if (given !== null && given !== token) await offerToken(given, wanted).catch(panel.showError);
  const wantedRecording = address.get("recording") ?? "";
  if (wanted === room && wantedRecording === recording && playback && (playing || given === null)) return;
  [room, recording] = [wanted, wantedRecording];
  document.body.classList.toggle("recorded", recording !== "");
  select(undefined);
  connect(!recording && sessionStorage.getItem(seatKey()) !== null);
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

/**
 * A seat in the last room is kept for as long as it lingers, in case the visitor comes back.
 * @param {boolean} asPlayer
 * @param {string} [shown] The token to show.
 */
function connect(asPlayer, shown = token) {
  client?.close();
  playback = heardAt = undefined;
  sentView = "";
  setPlaying(asPlayer);
  panel.showConnection("connecting");
  panel.showCut(0);
  transport.hide();
  client = new RoomClient(server, recording ? { recording } : room, hello(shown), {
    onWelcome: welcomed,
    onUpdate: (update) => {
      playback?.push(update, performance.now());
      panel.showCut(update.cut ? (client?.bodies.size ?? 0) : 0);
    },
    onStatus: (status) => {
      hear();
      panel.showStatus(status);
    },
    onPlayback: (progress) => transport.show(progress, client?.welcome?.tick_rate ?? 1),
    onMessage: panel.showMessage,
    onClose: (closing) => closed(closing, shown),
  });
}

/** @param {boolean} asPlayer */
function setPlaying(asPlayer) {
  controls.enabled = playing = asPlayer;
  controls.letGo();
  if (!playing && !recording) sessionStorage.removeItem(seatKey());
  panel.showSeat(recording || room, playing);
}

/**
 * @param {string} shown
 * @returns {Hello}
 */
function hello(shown) {
  const asked = { token: shown || undefined, status: true, grids: true, names: true };
  if (!playing) return { type: "watch", ...asked };
  const [name, resume] = [field("player-name").value || undefined, sessionStorage.getItem(seatKey()) ?? undefined];
  return { type: "join", name, resume, ...asked };
}

/**
 * @param {{code: number, reason: string, retrying: boolean}} closing
 * @param {string} shown
 */
function closed({ code, reason, retrying }, shown) {
  heardAt = undefined;
  if (retrying) return panel.showConnection("reconnecting", reason || "the connection was lost");
  if (code === UNAUTHORIZED && MAY_ONLY_PLAY.test(reason)) {
    return panel.showConnection("invited", `You are invited to ${room}. Press Play to join.`);
  }
  if (code === UNAUTHORIZED && shown) {
    // The room may well be open to those who show none.
    if (!/another room/.test(reason)) rememberToken("");
    connect(playing, "");
    return panel.showError(reason);
  }
  playback = undefined;
  setPlaying(false);
  panel.showConnection("closed", reason || "the connection was lost");
}

function hear() {
  // A recording that stands still has nothing to say.
  heardAt = recording ? undefined : performance.now();
  panel.showConnection(playing ? "playing" : "watching");
}

function noticeSilence() {
  if (heardAt === undefined || performance.now() - heardAt < SILENCE_MILLISECONDS) return;
  panel.showConnection("silent", "Nothing is coming from the server. Waiting for it…");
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
  panel.showControls(welcome.gravity);
  hear();
  sendControls();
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
  if (!welcome) return;
  resizeCanvas();
  // A player's picture fills an upright screen too.
  if (playing) camera.fit({ min: [0, 0], size: playingSize(welcome) }, camera.height > camera.width);
  else camera.fit(welcome.extent);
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
  const labels = client?.names ?? new Map();
  draw(context, camera, { bodies: drawnBodies, grids: drawnGrids(), ownBody, selectedBody, selectedCell, labels, sight });
}

function drawnGrids() {
  return [...(playback?.grids.values() ?? [])];
}

// The controls

function sendControls() {
  if (!playing || !playback) return;
  const { right, up, buttons } = controls.held;
  // The tick on show has been taken, so the input applies at once, and the rules learn what the player saw.
  client?.sendInput({ tick: Math.round(playback.tick), direction: [right, camera.yUp ? up : -up], buttons });
}

function togglePlaying() {
  if (playing) client?.leave();
  sessionStorage.setItem("name", field("player-name").value);
  connect(!playing);
  canvas.focus();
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
  const given = field("token").value.trim();
  field("token").value = "";
  canvas.focus();
  await offerToken(given, room);
  if (!playback) connect(playing);
  await refreshRooms();
}

/**
 * A token that is no good changes nothing.
 * @param {string} given
 * @param {string} name The room that it may be for.
 */
async function offerToken(given, name) {
  const isAdmin = (await request(server, "GET", ["server"], { token: given })).admin;
  if (!isAdmin && !(given && (await opensRoom(given, name)))) {
    throw new Error("that is neither the admin token nor one for this room");
  }
  rememberToken(given);
  await checkAdmin();
}

/**
 * @param {string} given
 * @param {string} name
 * @returns {Promise<boolean>}
 */
function opensRoom(given, name) {
  return new Promise((resolve) => {
    /** @param {boolean} isGood */
    const answer = (isGood) => {
      trial.close();
      resolve(isGood);
    };
    const trial = new RoomClient(server, name, { type: "watch", token: given, view: { min: [0, 0], size: [0, 0] } }, {
      onWelcome: () => answer(true),
      onClose: ({ reason }) => answer(MAY_ONLY_PLAY.test(reason)),
    });
  });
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
    panel.showRooms(await listRooms(), recording ? "" : room);
    panel.showRecordings(admin ? (await request(server, "GET", ["recordings"], { token })).recordings : [], recording);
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
addEventListener("keydown", ({ code, target }) => code === "Escape" && !takesText(target) && select(undefined));
addEventListener("pointerdown", ({ pointerType }) => pointerType === "touch" && panel.showTouch());
if (matchMedia("(pointer: coarse)").matches) panel.showTouch();
listenToPointer(canvas, camera, (point) => admin && !recording && useTool(point).catch(panel.showError));
field("player-name").value = sessionStorage.getItem("name") ?? "";
drawFrame();
await followAddress();
every(100, sendView);
every(500, noticeSilence);
every(250, refreshInspector);
every(1500, refreshRooms);
