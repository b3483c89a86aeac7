import { apply } from "./client.js";
import { draw } from "./draw.js";
import { showStatus } from "./panel.js";

const socket = new WebSocket(`${location.origin.replace("http", "ws")}/v1/rooms/main/play`);
const bodies = new Map();
let welcome;
socket.binaryType = "arraybuffer";
socket.onopen = () => socket.send(JSON.stringify({ type: "watch" }));
socket.onmessage = ({ data }) => {
  if (typeof data !== "string") return apply(bodies, data), draw(document.querySelector("canvas"), welcome, bodies);
  const message = JSON.parse(data);
  if (message.type === "welcome") welcome = message;
  if (message.type === "status") showStatus(message.room);
};
