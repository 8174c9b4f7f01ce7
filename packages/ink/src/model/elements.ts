import { type Box, boxAround, distanceBetweenSegments, grow, type Point } from "./geometry";
import type { Colour } from "./palette";

/** Each point of a stroke is x, y and pressure. */
export const NUMBERS_PER_POINT = 3;

interface Placed extends Point {
  id: string;
  /** Higher is in front. */
  order: number;
}

export interface Stroke extends Placed {
  type: "stroke";
  colour: Colour;
  width: number;
  /** Relative to the stroke's position, which keeps them exact far from the origin. */
  points: Float32Array;
}

/** Elements are never changed in place, so what is derived from one can be cached by identity. */
export type BoardElement = Stroke;

/** The line that an element is drawn along, in board units. */
export function traceOf({ x, y, points }: BoardElement): Point[] {
  const trace: Point[] = [];
  for (let index = 0; index < points.length; index += NUMBERS_PER_POINT) {
    trace.push({ x: x + (points[index] as number), y: y + (points[index + 1] as number) });
  }
  return trace;
}

export function boundsOf(element: BoardElement): Box {
  return grow(boxAround(traceOf(element)), element.width);
}

/** Whether something of this radius touches the element on its way from one point to another. */
export function isTouched(element: BoardElement, from: Point, to: Point, radius: number): boolean {
  const reach = radius + element.width / 2;
  return traceOf(element).some(
    (point, index, trace) =>
      distanceBetweenSegments(trace[index - 1] ?? point, point, from, to) <= reach,
  );
}
