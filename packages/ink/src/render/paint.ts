import { getStroke } from "perfect-freehand";
import {
  type BoardElement,
  NUMBERS_PER_POINT,
  type Redaction,
  type Stroke,
} from "../model/elements";
import type { Point } from "../model/geometry";
import { COLOURS, type Paper } from "../model/palette";
import { paintBlock, paintLink, paintShape } from "./shapes";
import { paintLines } from "./text";

export type Brush = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Below this many pixels wide, pressure can't be seen and a plain line is far quicker. */
const HAIRLINE_PIXELS = 1.5;
/** perfect-freehand has distances of its own, tuned for strokes about this wide. */
const OUTLINE_WIDTH = 8;
const HIGHLIGHT_OPACITY = 0.35;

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
  if (stroke.type === "stroke" && stroke.width * scale >= HAIRLINE_PIXELS) {
    brush.fill(outlineOf(stroke));
    return;
  }
  const { points } = stroke;
  brush.beginPath();
  brush.moveTo(0, 0);
  for (let index = 0; index < points.length; index += NUMBERS_PER_POINT)
    brush.lineTo(points[index] as number, points[index + 1] as number);
  // A line of no length is not drawn, and a dot must be.
  if (points.length === NUMBERS_PER_POINT) brush.lineTo(stroke.width / 100, 0);
  brush.lineWidth = stroke.width;
  brush.globalAlpha = stroke.type === "highlight" ? HIGHLIGHT_OPACITY : 1;
  brush.stroke();
  brush.globalAlpha = 1;
}

/** Out to whole pixels and one more, so that no blended edge keeps a trace of what is under it. */
function paintRedaction(brush: Brush, { x, y, spanX, spanY }: Redaction, view: View): void {
  const [left, top] = [
    Math.floor((x - view.x) * view.scale) - 1,
    Math.floor((y - view.y) * view.scale) - 1,
  ];
  brush.resetTransform();
  brush.fillStyle = "#000000";
  brush.fillRect(left, top, Math.ceil(spanX * view.scale) + 3, Math.ceil(spanY * view.scale) + 3);
}

/** The one way that an element becomes pixels: live, settled and exported. */
export function paint(
  brush: Brush,
  element: BoardElement,
  view: View,
  photos?: ReadonlyMap<string, ImageBitmap>,
): void {
  const { x, y, scale, paper } = view;
  brush.setTransform(scale, 0, 0, scale, (element.x - x) * scale, (element.y - y) * scale);
  brush.fillStyle = brush.strokeStyle =
    COLOURS["colour" in element ? element.colour : "black"][paper];
  brush.lineCap = brush.lineJoin = "round";
  switch (element.type) {
    case "stroke":
    case "highlight":
      return paintStroke(brush, element, scale);
    case "text":
      return paintLines(brush, element.text.split("\n"), { x: 0, y: 0 }, element.size, "left");
    case "photo": {
      const bitmap = photos?.get(element.hash);
      if (bitmap) return brush.drawImage(bitmap, 0, 0, element.spanX, element.spanY);
      brush.fillStyle = "#8888";
      return brush.fillRect(0, 0, element.spanX, element.spanY);
    }
    case "redaction":
      return paintRedaction(brush, element, view);
    case "block":
      return paintBlock(brush, element, paper);
    case "link":
      return paintLink(brush, element, paper);
    default:
      return paintShape(brush, element);
  }
}
