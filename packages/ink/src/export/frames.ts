import { type Box, grow, sizeOf } from "../model/geometry";
import type { Paper } from "../model/palette";
import type { Frame } from "../render/worker";

/** Models scale anything larger down. */
const MAX_SIDE_PIXELS = 2048;
const MAX_SCALE = 2;
const MARGIN = 32;

export function frameAround(content: Box, paper: Paper): Frame {
  const box = grow(content, MARGIN);
  const { width, height } = sizeOf(box);
  const scale = Math.min(MAX_SCALE, MAX_SIDE_PIXELS / Math.max(width, height));
  return {
    x: box.minX,
    y: box.minY,
    scale,
    paper,
    width: Math.max(1, Math.round(width * scale)),
    height: Math.max(1, Math.round(height * scale)),
  };
}
