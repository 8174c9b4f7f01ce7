import { getStroke } from "perfect-freehand";
import { type BoardElement, NUMBERS_PER_POINT, type Stroke } from "../model/elements";
import type { Point } from "../model/geometry";
import { COLOURS, type Paper } from "../model/palette";

export type Brush = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Below this many pixels wide, pressure can't be seen and a plain line is far quicker. */
const HAIRLINE_PIXELS = 1.5;
/** perfect-freehand has distances of its own, tuned for strokes about this wide. */
const OUTLINE_WIDTH = 8;

/** What is being painted on: which board point is at its corner, and its pixels per board unit. */
export interface View extends Point {
  scale: number;
  paper: Paper;
}

const outlines = new WeakMap<Float32Array, Path2D>();

function outlineOf({ points, width }: Stroke): Path2D {
  const known = outlines.get(points);
  if (known) return known;
  const enlarge = OUTLINE_WIDTH / width;
  const input: number[][] = [];
  for (let index = 0; index < points.length; index += NUMBERS_PER_POINT) {
    const [x = 0, y = 0, pressure = 0] = points.subarray(index, index + NUMBERS_PER_POINT);
    input.push([x * enlarge, y * enlarge, pressure]);
  }
  const outline = getStroke(input, {
    size: OUTLINE_WIDTH,
    thinning: 0.6,
    smoothing: 0.4,
    streamline: 0.3,
    simulatePressure: false,
    last: true,
  });
  const path = new Path2D();
  for (const [x, y] of outline) path.lineTo(x / enlarge, y / enlarge);
  outlines.set(points, path);
  return path;
}

function paintStroke(brush: Brush, stroke: Stroke, scale: number): void {
  if (stroke.width * scale >= HAIRLINE_PIXELS) {
    brush.fill(outlineOf(stroke));
    return;
  }
  const { points } = stroke;
  brush.beginPath();
  brush.moveTo(0, 0);
  for (let index = 0; index < points.length; index += NUMBERS_PER_POINT)
    brush.lineTo(points[index] as number, points[index + 1] as number);
  brush.lineWidth = stroke.width;
  brush.stroke();
}

/** The one way that an element becomes pixels: live, settled and exported. */
export function paint(brush: Brush, element: BoardElement, { x, y, scale, paper }: View): void {
  brush.setTransform(scale, 0, 0, scale, (element.x - x) * scale, (element.y - y) * scale);
  brush.fillStyle = brush.strokeStyle = COLOURS[element.colour][paper];
  brush.lineCap = brush.lineJoin = "round";
  paintStroke(brush, element, scale);
}
