import { type BoardPoint, type Box, type ScreenPoint, type Size, sizeOf } from "./geometry";

const MIN_ZOOM = 0.01;
const MAX_ZOOM = 8;
/** Leaves room for the palette. */
const FIT_MARGIN = 0.8;

/** `x` and `y` are the board point in the editor's top left corner. */
export interface Camera {
  x: number;
  y: number;
  zoom: number;
}

export function toBoard({ x, y, zoom }: Camera, point: ScreenPoint): BoardPoint {
  return { x: x + point.x / zoom, y: y + point.y / zoom } as BoardPoint;
}

export function visibleBox({ x, y, zoom }: Camera, { width, height }: Size): Box {
  return { minX: x, minY: y, maxX: x + width / zoom, maxY: y + height / zoom };
}

/** Zooms by a factor, and carries what was under `from` to `to`. */
export function moveCamera(
  camera: Camera,
  from: ScreenPoint,
  to: ScreenPoint,
  factor: number,
): Camera {
  const held = toBoard(camera, from);
  const zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, camera.zoom * factor));
  return { x: held.x - to.x / zoom, y: held.y - to.y / zoom, zoom };
}

export function fitCamera(box: Box, view: Size): Camera {
  const { width, height } = sizeOf(box);
  const fitting = FIT_MARGIN * Math.min(view.width / width, view.height / height);
  const zoom = Math.max(MIN_ZOOM, Math.min(1, fitting));
  return {
    x: box.minX + (width - view.width / zoom) / 2,
    y: box.minY + (height - view.height / zoom) / 2,
    zoom,
  };
}
