import { type BoardElement, boundsOf } from "../model/elements";
import { type Box, grow, sizeOf } from "../model/geometry";
import type { Paper } from "../model/palette";
import type { Scene } from "../model/scene";
import type { Brush } from "../render/paint";
import { BLOCK_TEXT_SIZE } from "../render/shapes";
import type { Frame } from "../render/studio";
import { paintLines } from "../render/text";

/** Models scale anything larger down. */
const MAX_SIDE_PIXELS = 2048;
const MAX_SCALE = 2;
const MARGIN = 32;
const OVERLAP = 0.12;
/** The thinnest line, and the smallest text, that can still be read. */
const READABLE_PIXELS = { line: 1.25, text: 10 };
const MARK_COLOUR = "#e0281f";

export function withMargin(content: Box): Box {
  return grow(content, MARGIN);
}

export function frameFor(
  box: Box,
  paper: Paper,
  maxSide: number = MAX_SIDE_PIXELS,
  maxScale: number = MAX_SCALE,
): Frame {
  const { width, height } = sizeOf(box);
  const scale = Math.min(maxScale, maxSide / Math.max(width, height));
  return {
    x: box.minX,
    y: box.minY,
    scale,
    paper,
    width: Math.max(1, Math.round(width * scale)),
    height: Math.max(1, Math.round(height * scale)),
  };
}

function readableScaleOf(element: BoardElement): number {
  if (element.type === "text") return READABLE_PIXELS.text / element.size;
  if (element.type === "block") return READABLE_PIXELS.text / BLOCK_TEXT_SIZE;
  if (element.type === "photo")
    return Math.min(element.pixels, MAX_SIDE_PIXELS) / 2.5 / element.spanX;
  return "width" in element ? READABLE_PIXELS.line / element.width : 0;
}

/** Squares of this side that cover everything in the box, or null when that takes too many. */
function cover(scene: Scene, box: Box, side: number, maxCount: number): Box[] | null {
  const step = side * (1 - OVERLAP);
  const cells = new Map<string, Box>();
  const indexOf = (offset: number, length: number): number =>
    Math.max(0, Math.min(Math.floor(offset / step), Math.ceil((length - side) / step)));
  const { width, height } = sizeOf(box);
  for (const { minX, minY, maxX, maxY } of scene.within(box).map(boundsOf)) {
    for (
      let row = indexOf(minY - box.minY, height);
      row <= indexOf(maxY - box.minY, height);
      row++
    ) {
      for (
        let column = indexOf(minX - box.minX, width);
        column <= indexOf(maxX - box.minX, width);
        column++
      ) {
        const [x, y] = [box.minX + column * step, box.minY + row * step];
        cells.set(`${column} ${row}`, {
          minX: x,
          minY: y,
          maxX: Math.min(x + side, box.maxX),
          maxY: Math.min(y + side, box.maxY),
        });
        if (cells.size > maxCount) return null;
      }
    }
  }
  return [...cells.values()].toSorted((a, b) => a.minY - b.minY || a.minX - b.minX);
}

/** One frame when that can be read. Otherwise it is the map, and details cover what is on it. */
export function planFrames(
  scene: Scene,
  area: Box | null,
  paper: Paper,
  maxCount: number,
): { overview: Frame; details: Frame[] } {
  const box = area ?? withMargin(scene.bounds);
  const scales = scene
    .within(box)
    .map(readableScaleOf)
    .toSorted((a, b) => a - b);
  // Nine elements in ten must be readable, so that one hairline does not split a board.
  const needed = scales[Math.floor(0.9 * scales.length)] ?? 0;
  const maxScale = Math.max(MAX_SCALE, 3 * needed);
  const overview = frameFor(box, paper, MAX_SIDE_PIXELS, maxScale);
  if (overview.scale >= needed) return { overview, details: [] };
  for (let scale = 1.5 * needed; scale > overview.scale; scale /= 1.1) {
    const cells = cover(scene, box, MAX_SIDE_PIXELS / scale, maxCount - 1);
    if (cells)
      return {
        overview,
        details: cells.map((cell) => frameFor(cell, paper, MAX_SIDE_PIXELS, scale)),
      };
  }
  return { overview, details: [] };
}

/** Outlines a detail and gives it its letter, on the map or on the detail itself. */
export function markDetail(brush: Brush, frame: Frame, detail: Frame, index: number): void {
  const shrink = frame.scale / detail.scale;
  const [left, top] = [(detail.x - frame.x) * frame.scale, (detail.y - frame.y) * frame.scale];
  brush.resetTransform();
  Object.assign(brush, { strokeStyle: MARK_COLOUR, fillStyle: MARK_COLOUR, lineWidth: 2 });
  brush.strokeRect(left, top, detail.width * shrink, detail.height * shrink);
  brush.fillRect(left, top, 32, 32);
  brush.fillStyle = "#ffffff";
  paintLines(brush, [String.fromCharCode(65 + index)], { x: left + 16, y: top }, 25, "center");
}
