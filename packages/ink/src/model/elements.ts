import {
  type Box,
  boxAround,
  contains,
  distanceBetweenSegments,
  grow,
  type Point,
} from "./geometry";
import type { Colour } from "./palette";

/** Each point of a stroke is x, y and pressure. */
export const NUMBERS_PER_POINT = 3;

const ELLIPSE_STEPS = 48;

interface Placed extends Point {
  id: string;
  /** Higher is in front. A diagram's elements are below zero, under all ink. */
  order: number;
}

interface Inked {
  colour: Colour;
  width: number;
}

/** From the element's position to its far corner or end. Only lines and arrows go negative. */
interface Spanning {
  spanX: number;
  spanY: number;
}

export interface Stroke extends Placed, Inked {
  type: "stroke" | "highlight";
  /** Relative to the stroke's position, which keeps them exact far from the origin. */
  points: Float32Array;
}

export interface Shape extends Placed, Inked, Spanning {
  type: "line" | "arrow" | "rectangle" | "ellipse";
}

export interface Label extends Placed, Spanning {
  type: "text";
  text: string;
  colour: Colour;
  size: number;
}

export interface PhotoSource {
  hash: string;
  width: number;
  height: number;
}

export interface Photo extends Placed, Spanning {
  type: "photo";
  hash: string;
  /** The image's own width, which says how far an export must zoom in. */
  pixels: number;
}

export interface Redaction extends Placed, Spanning {
  type: "redaction";
}

export interface Block extends Placed, Spanning {
  type: "block";
  text: string;
  shape: "box" | "round";
  colour: Colour;
}

/** An arrow between two blocks, named by their element ids. Its place follows theirs. */
export interface Link extends Placed, Spanning {
  type: "link";
  from: string;
  to: string;
  text: string;
}

/** Elements are never changed in place, so what is derived from one can be cached by identity. */
export type BoardElement = Stroke | Shape | Label | Photo | Redaction | Block | Link;

export function isStroke(element: BoardElement): element is Stroke {
  return "points" in element;
}

/** Whether an element covers its whole box, as opposed to being drawn along a line. */
function isSolid({ type }: BoardElement): boolean {
  return type === "text" || type === "photo" || type === "redaction" || type === "block";
}

export function createPhoto(
  { hash, width, height }: PhotoSource,
  at: Point,
  scale: number,
  order: number,
): Photo {
  return {
    type: "photo",
    id: crypto.randomUUID(),
    order,
    hash,
    pixels: width,
    x: at.x,
    y: at.y,
    spanX: width * scale,
    spanY: height * scale,
  };
}

/** The line that an element is drawn along, or its outline, in board units. */
export function traceOf(element: BoardElement): Point[] {
  const { x, y } = element;
  if (isStroke(element)) {
    const { points } = element;
    const trace: Point[] = [];
    for (let index = 0; index < points.length; index += NUMBERS_PER_POINT) {
      trace.push({ x: x + (points[index] as number), y: y + (points[index + 1] as number) });
    }
    return trace;
  }
  const at = (shareX: number, shareY: number): Point => ({
    x: x + shareX * element.spanX,
    y: y + shareY * element.spanY,
  });
  if (element.type === "line" || element.type === "arrow" || element.type === "link")
    return [at(0, 0), at(1, 1)];
  if (element.type !== "ellipse") return [at(0, 0), at(1, 0), at(1, 1), at(0, 1), at(0, 0)];
  return Array.from({ length: ELLIPSE_STEPS + 1 }, (_, step) => {
    const angle = (2 * Math.PI * step) / ELLIPSE_STEPS;
    return at((1 + Math.cos(angle)) / 2, (1 + Math.sin(angle)) / 2);
  });
}

/** How far an element's paint can reach past its trace. */
function overhangOf(element: BoardElement): number {
  if (element.type === "link") return element.text || element.from === element.to ? 80 : 12;
  if (element.type === "arrow") return 4 * element.width;
  if (element.type === "block") return 2;
  return "width" in element ? element.width : 0;
}

export function boundsOf(element: BoardElement): Box {
  return grow(boxAround(traceOf(element)), overhangOf(element));
}

/** Whether something of this radius touches the element on its way from one point to another. */
export function isTouched(element: BoardElement, from: Point, to: Point, radius: number): boolean {
  if (isSolid(element) && contains(boundsOf(element), to)) return true;
  const reach = radius + ("width" in element ? element.width / 2 : 0);
  return traceOf(element).some(
    (point, index, trace) =>
      distanceBetweenSegments(trace[index - 1] ?? point, point, from, to) <= reach,
  );
}

/** Scales about an origin, then shifts. */
export interface Move {
  origin: Point;
  scale: number;
  shift: Point;
}

export function movePoint({ x, y }: Point, { origin, scale, shift }: Move): Point {
  return {
    x: origin.x + (x - origin.x) * scale + shift.x,
    y: origin.y + (y - origin.y) * scale + shift.y,
  };
}

export function moveElement(element: BoardElement, move: Move): BoardElement {
  const { scale } = move;
  const moved = { ...element, ...movePoint(element, move) };
  if (scale === 1) return moved;
  if ("width" in moved) moved.width *= scale;
  if (moved.type === "text") moved.size *= scale;
  if (!isStroke(moved)) return { ...moved, spanX: moved.spanX * scale, spanY: moved.spanY * scale };
  return {
    ...moved,
    points: moved.points.map((value, index) =>
      index % NUMBERS_PER_POINT === 2 ? value : value * scale,
    ),
  };
}
