export interface Point {
  x: number;
  y: number;
}

/** In CSS pixels from the editor's corner. */
export type ScreenPoint = Point & { readonly space: "screen" };
/** In board units, which are CSS pixels at zoom 1. */
export type BoardPoint = Point & { readonly space: "board" };

export interface Size {
  width: number;
  height: number;
}

export interface Box {
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function sizeOf(box: Box): Size {
  return { width: box.maxX - box.minX, height: box.maxY - box.minY };
}

export function boxAround(points: Iterable<Point>): Box {
  const box = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
  for (const { x, y } of points) {
    box.minX = Math.min(box.minX, x);
    box.minY = Math.min(box.minY, y);
    box.maxX = Math.max(box.maxX, x);
    box.maxY = Math.max(box.maxY, y);
  }
  return box;
}

export function grow({ minX, minY, maxX, maxY }: Box, margin: number): Box {
  return { minX: minX - margin, minY: minY - margin, maxX: maxX + margin, maxY: maxY + margin };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.minX <= b.maxX && b.minX <= a.maxX && a.minY <= b.maxY && b.minY <= a.maxY;
}

export function distanceToSegment(point: Point, from: Point, to: Point): number {
  const [runX, runY] = [to.x - from.x, to.y - from.y];
  const along =
    ((point.x - from.x) * runX + (point.y - from.y) * runY) / (runX ** 2 + runY ** 2 || 1);
  const share = Math.min(1, Math.max(0, along));
  return distance(point, { x: from.x + share * runX, y: from.y + share * runY });
}

/** Positive on one side of the line, negative on the other. */
function sideOf(point: Point, from: Point, to: Point): number {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

export function distanceBetweenSegments(a: Point, b: Point, c: Point, d: Point): number {
  const cross = sideOf(a, c, d) * sideOf(b, c, d) < 0 && sideOf(c, a, b) * sideOf(d, a, b) < 0;
  if (cross) return 0;
  return Math.min(
    distanceToSegment(a, c, d),
    distanceToSegment(b, c, d),
    distanceToSegment(c, a, b),
    distanceToSegment(d, a, b),
  );
}

export function contains({ minX, minY, maxX, maxY }: Box, { x, y }: Point): boolean {
  return minX <= x && x <= maxX && minY <= y && y <= maxY;
}

/** Whether a point is inside a closed loop: a ray from it crosses the loop an odd number of times. */
export function encloses(loop: Point[], { x, y }: Point): boolean {
  let isInside = false;
  let from = loop.at(-1) as Point;
  for (const to of loop) {
    if (from.y > y !== to.y > y && x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y))
      isInside = !isInside;
    from = to;
  }
  return isInside;
}
