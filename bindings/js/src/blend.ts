// One picture from two times: what is near the player as predicted, and the rest a little in the past.

import { Look, type Body as SeenBody, type Vector, type Welcome } from "./client.js";
import type { Drawn } from "./predictor.js";

/** Moves each of the `late` bodies towards where it is predicted, as far as that is trusted. @internal */
export function blend(late: SeenBody[], predicted: Map<number, Drawn>, { gravity, quantum }: Welcome): SeenBody[] {
  const [axis, across] = Math.abs(gravity[0]) > Math.abs(gravity[1]) ? [0, 1] : [1, 0];
  const down = Math.sign(gravity[axis]);
  const height = (body: SeenBody, end: 1 | -1) => end * Math.max(...span(body, axis).map((at) => -down * end * at));
  const standsOn = (rider: SeenBody, carrier: SeenBody) => {
    const [[left, right], [from, to]] = [span(rider, across), span(carrier, across)];
    return left < to && from < right && Math.abs(height(rider, -1) - height(carrier, 1)) <= 3 * quantum;
  };

  // A lift that is drawn ahead of its time takes along what stands on it, or that would sink in. So lifts come first, and
  // then the rest from the bottom up.
  const isLift = (body: SeenBody) => (body.look & Look.KIND) === Look.KINEMATIC;
  const lifts = down === 0 ? [] : late.filter((body) => isLift(body) && predicted.get(body.id)?.weight);
  const riders = lifts.length === 0 ? [] : late.filter((body) => (body.look & Look.KIND) === 0);
  const shifts = new Map<SeenBody, Vector>(lifts.map((lift) => [lift, shiftOf(lift, predicted, [0, 0])]));
  for (const rider of riders.sort((a, b) => height(a, -1) - height(b, -1))) {
    for (const [carrier, carried] of shifts) {
      if (!standsOn(rider, carrier)) continue;
      shifts.set(rider, shiftOf(rider, predicted, carried));
      break;
    }
  }
  return late.map((body) => {
    const [x, y] = shifts.get(body) ?? shiftOf(body, predicted, [0, 0]);
    return { ...body, x: body.x + x, y: body.y + y };
  });
}

/** As far as its own prediction is not trusted, it goes as it is `carried`. */
function shiftOf(body: SeenBody, predicted: Map<number, Drawn>, carried: Vector): Vector {
  const { x, y, weight } = predicted.get(body.id) ?? { x: 0, y: 0, weight: 0 };
  return [weight * (x - body.x) + (1 - weight) * carried[0], weight * (y - body.y) + (1 - weight) * carried[1]];
}

function span({ x, y, width, height }: SeenBody, axis: number): Vector {
  return axis === 0 ? [x, x + width] : [y, y + height];
}
