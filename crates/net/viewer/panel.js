// Everything on the page but the canvas. Text from the server only ever becomes text nodes, never markup.

/** @import { RoomStatus, Vector } from "./client.js" */

const NOTICES_SHOWN = 4;
const NOTICE_MILLISECONDS = 6000;

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function create(tag, className, ...children) {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

/** @param {number} number */
const grouped = (number) => number.toLocaleString("en");

const RECORDINGS_SHOWN = 50;

/**
 * @param {RoomStatus[]} rooms
 * @param {string} current
 */
export function showRooms(rooms, current) {
  const rows = rooms.map((room) => ({ name: room.name, summary: summarize(room) }));
  rows.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  showLinks(element("rooms"), "room", rows, current);
}

/**
 * @param {{name: string, bytes: number}[]} recordings
 * @param {string} current
 */
export function showRecordings(recordings, current) {
  element("archive").hidden = recordings.length === 0;
  const rows = recordings.slice(0, RECORDINGS_SHOWN).map(({ name }) => {
    const [, room, began] = name.match(/^(.+)-(\d{10})-\w{6}$/) ?? [];
    const when = new Date(1000 * Number(began)).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    return { name, label: room, summary: room ? when : "" };
  });
  showLinks(element("recordings"), "recording", rows, current);
}

/**
 * @param {HTMLElement} list
 * @param {string} key What the address calls them.
 * @param {{name: string, label?: string, summary: string}[]} rows
 * @param {string} current
 */
function showLinks(list, key, rows, current) {
  // Rebuilding the list would take the focus from a link in it.
  if (JSON.stringify([rows, current]) === list.dataset.shown) return;
  list.dataset.shown = JSON.stringify([rows, current]);
  const links = rows.map(({ name, label = name, summary }) => {
    const link = create("a", "room", create("span", "name", label), create("span", "muted", summary));
    link.setAttribute("href", `#${new URLSearchParams({ [key]: name })}`);
    link.setAttribute("aria-current", String(name === current));
    return link;
  });
  list.replaceChildren(...(links.length > 0 ? links : [create("p", "muted", `No open ${key}s.`)]));
}

/** @param {RoomStatus} room */
function summarize({ failure, stalled, paused, players, locked, awaits_backend: isWaiting, max_players: most }) {
  if (failure) return "failed";
  if (stalled) return "stalled";
  if (paused) return isWaiting ? "no backend" : "paused";
  return `${grouped(players)}${most ? ` of ${grouped(most)}` : ""} playing${locked ? ", locked" : ""}`;
}

/**
 * @param {string} room
 * @param {boolean} playing
 */
export function showSeat(room, playing) {
  document.title = `${room} · jostle`;
  element("room-name").textContent = room;
  element("notices").replaceChildren();
  element("play").textContent = playing ? "Leave" : "Play";
  field("player-name").disabled = playing;
  document.body.classList.toggle("playing", playing);
}

/** Names the controls that the built-in rules heed under this gravity. @param {Vector} gravity */
export function showControls([x, y]) {
  const pull = x === 0 && y === 0 ? "none" : Math.abs(x) > Math.abs(y) ? "x" : "y";
  element("move-keys").textContent = { none: "WASD", x: "W S", y: "A D" }[pull];
  element("jump-keys").hidden = element("jump").hidden = pull === "none";
  element("drop-keys").hidden = pull !== "y";
}

export function showTouch() {
  document.body.classList.add("touch");
}

/** @param {number} shown How many bodies are shown, if there are more; or else 0. */
export function showCut(shown) {
  element("cut").textContent = shown ? `Only the ${grouped(shown)} bodies nearest the middle are shown.` : "";
}

/** The server's reasons are clauses. @param {string} text */
function sentence(text) {
  return text && text[0].toUpperCase() + text.slice(1) + (/[.…!?]$/.test(text) ? "" : ".");
}

/**
 * @param {"connecting" | "reconnecting" | "watching" | "playing" | "silent" | "invited" | "closed"} state
 * @param {string} [reason]
 */
export function showConnection(state, reason = "") {
  // Or a screen reader would say it again and again.
  if (element("connection").dataset.state !== state) element("connection").textContent = state;
  element("connection").dataset.state = state;
  element("reason").textContent = sentence(reason);
  if (state === "watching" || state === "playing") return;
  element("status").hidden = element("paused").hidden = element("stalled").hidden = true;
}

/** @param {RoomStatus} room */
export function showStatus(room) {
  element("status").hidden = false;
  element("paused").hidden = !room.paused;
  element("stalled").hidden = !room.stalled;
  element("pause").textContent = room.paused ? "Resume" : "Pause";
  for (const key of /** @type {const} */ (["tick", "bodies", "awake", "players", "spectators", "late_ticks"])) {
    element(key).textContent = grouped(room[key]);
  }
  element("tick-time").textContent = `${room.tick_ms.toFixed(2)} ms`;
  element("tick-budget").textContent = `of ${(1000 / room.tick_rate).toFixed(1)}`;
  showPhases(room.phases_ms);
}

/** @param {[string, number][]} phases */
function showPhases(phases) {
  const total = phases.reduce((sum, [, milliseconds]) => sum + milliseconds, 0) || 1;
  element("phase-bar").replaceChildren();
  element("phases").replaceChildren();
  phases.forEach(([name, milliseconds], index) => {
    const [share, swatch] = [create("span", ""), create("span", "swatch")];
    share.style.background = swatch.style.background = phaseColour(index, phases.length);
    share.style.width = `${(100 * milliseconds) / total}%`;
    element("phase-bar").append(share);
    element("phases").append(
      create("li", "", swatch, create("span", "name", name), create("span", "number", milliseconds.toFixed(2))),
    );
  });
}

/**
 * Once round the colour wheel, by turns light and dark so that neighbours differ.
 * @param {number} index
 * @param {number} count
 */
function phaseColour(index, count) {
  return `oklch(${index % 2 ? 0.66 : 0.82} 0.14 ${220 + (360 * index) / count})`;
}

/** @param {boolean} admin */
export function showAdmin(admin) {
  element("tools").hidden = !admin;
  element("sign-in").hidden = admin;
}

/**
 * @param {{id: number | string, body: Record<string, unknown>, touching: unknown[], player: number | null,
 *   seen_by?: number, data?: unknown} | null} inspected A cell has a name for its `id`.
 */
export function showInspected(inspected) {
  element("inspector").hidden = !inspected;
  if (!inspected) return;
  const { id, body, touching, player, seen_by = null, data = null } = inspected;
  element("inspected-title").textContent = `${typeof id === "string" ? "Cell" : "Body"} ${id}`;
  const rows = Object.entries({ ...body, touching, player, seen_by, data })
    .filter(([, value]) => value !== null)
    .flatMap(([key, value]) => [create("dt", "", key), create("dd", "", describe(value))]);
  element("inspected").replaceChildren(...rows);
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function describe(value) {
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  if (Array.isArray(value)) return value.map(describe).join(", ") || "none";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * Shows a message from the room's rules: its `text` if it has one, or else all of it.
 * @param {any} data
 */
export function showMessage(data) {
  notify(describe(data?.text ?? data), "notice");
}

/** @param {unknown} error */
export function showError(error) {
  // That is how `fetch` fails, in each browser's own words.
  const text = error instanceof TypeError ? "the server cannot be reached" : error instanceof Error ? error.message : error;
  notify(sentence(String(text)), "notice error");
}

/**
 * @param {string} text
 * @param {string} className
 */
function notify(text, className) {
  const notices = element("notices");
  const notice = create("p", className, text);
  notices.append(notice);
  if (notices.childElementCount > NOTICES_SHOWN) notices.firstElementChild?.remove();
  setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}
