// Everything on the page but the canvas. Players' names only ever become text nodes.

import { CLOAK_REST_TICKS, CLOAK_TICKS, TEAMS, TICK_RATE } from "../common.js";

/** @import { GameData } from "jostle" */
/** @import { Record } from "../common.js" */

const FEED_MILLISECONDS = 4000;
const FEED_LINES = 4;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

let [shownRoster, leadShownAt] = ["", 0];

/**
 * @param {GameData} data
 * @param {number | undefined} ownId
 * @param {number} tick
 * @param {string} trouble What is wrong with the connection.
 */
export function show({ room, players }, ownId, tick, trouble) {
  const records = /** @type {Map<number, Record>} */ (players);
  const own = records.get(ownId ?? 0);
  showRoster(records, ownId);
  for (const team of [0, 1]) write(`score-${team}`, String(room.score?.[team] ?? 0));
  write("goal", room.goal ? `first to ${room.goal}` : "");
  const wait = own?.health === 0 ? `Back in ${Math.max(1, Math.ceil((own.backAt - tick) / TICK_RATE))}` : "";
  showBanner(trouble || (room.winner === undefined ? wait : `${TEAMS[room.winner]} wins`));

  const { cloakedUntil = 0, cloakReadyAt = 0 } = own ?? {};
  const charge = cloakedUntil ? (cloakedUntil - tick) / CLOAK_TICKS : 1 - (cloakReadyAt - tick) / CLOAK_REST_TICKS;
  /** @type {HTMLProgressElement} */ (element("cloak")).value = Math.min(1, charge);
  write("cloak-state", cloakedUntil ? "Cloaked" : charge < 1 ? "Cloak charging" : "Cloak ready");
}

/** @param {string} text */
export function showBanner(text) {
  write("banner", text);
}

/** @param {number} ticks */
export function showLead(ticks) {
  if (performance.now() - leadShownAt < 1000) return;
  leadShownAt = performance.now();
  write("lead", `predicting ${Math.round((1000 * ticks) / TICK_RATE)} ms ahead`);
}

/** @param {(string | Record)[]} parts */
export function announce(parts) {
  const line = create("li", "", ...parts.map((part) => (typeof part === "string" ? part : create("b", `team-${part.team}`, part.name))));
  element("feed").append(line);
  if (element("feed").childElementCount > FEED_LINES) element("feed").firstElementChild?.remove();
  setTimeout(() => line.remove(), FEED_MILLISECONDS);
}

/**
 * @param {Map<number, Record>} records
 * @param {number | undefined} ownId
 */
function showRoster(records, ownId) {
  const rows = Array.from(records, ([id, { name, team, frags, deaths, health }]) => {
    return { team, frags, text: `${name} ${frags}/${deaths}`, classes: `${id === ownId ? "own" : ""} ${health ? "" : "down"}` };
  });
  if (shownRoster === JSON.stringify(rows)) return;
  shownRoster = JSON.stringify(rows);
  rows.sort((a, b) => b.frags - a.frags);
  for (const side of [0, 1]) {
    const members = rows.filter(({ team }) => team === side);
    element(`team-${side}`).replaceChildren(...members.map(({ text, classes }) => create("li", classes, text)));
  }
}

/**
 * @param {string} id
 * @param {string} text
 */
function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function create(tag, className, ...children) {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}
