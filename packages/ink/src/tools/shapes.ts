import type { BoardElement, Shape } from "../model/elements";
import { boxAround, distance, type Point, sizeOf } from "../model/geometry";
import {
  commit,
  type Desk,
  dragging,
  type Gesture,
  placeAt,
  REACH_PIXELS,
  type Sample,
  type Tool,
} from "./tool";

const MIN_DRAG_PIXELS = 4;

function spanning(
  desk: Desk,
  start: Point,
  end: Point,
  isBox: boolean,
): ReturnType<typeof placeAt> & { spanX: number; spanY: number } {
  const { minX, minY, maxX, maxY } = boxAround([start, end]);
  const [from, to] = isBox
    ? [
        { x: minX, y: minY },
        { x: maxX, y: maxY },
      ]
    : [start, end];
  return { ...placeAt(desk, from), spanX: to.x - from.x, spanY: to.y - from.y };
}

function dragOut(desk: Desk, start: Sample, make: (end: Sample) => BoardElement): Gesture {
  return dragging(
    start,
    (end) => desk.preview({ elements: [make(end)] }),
    (end) => {
      if (distance(start, end) >= MIN_DRAG_PIXELS * desk.pixel)
        commit(desk, { removed: [], added: [make(end)] });
    },
  );
}

export function shapeTool(type: Shape["type"]): Tool {
  const isBox = type === "rectangle" || type === "ellipse";
  return (desk, start) =>
    dragOut(desk, start, (end) => ({
      type,
      colour: desk.colour,
      width: desk.width,
      ...spanning(desk, start, end, isBox),
    }));
}

export function redact(desk: Desk, start: Sample): Gesture {
  return dragOut(desk, start, (end) => ({
    type: "redaction",
    ...spanning(desk, start, end, true),
  }));
}

/** Marks the part of the board to attach. A tap goes back to all of it. */
export function area(desk: Desk, start: Sample): Gesture {
  return dragging(
    start,
    (end) => desk.preview({ area: boxAround([start, end]) }),
    (end) => {
      const box = boxAround([start, end]);
      const { width, height } = sizeOf(box);
      desk.setArea(Math.min(width, height) >= REACH_PIXELS * desk.pixel ? box : null);
    },
  );
}
