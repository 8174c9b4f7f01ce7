import {
  type BoardElement,
  boundsOf,
  isStroke,
  NUMBERS_PER_POINT,
  type Stroke,
  traceOf,
} from "../model/elements";
import {
  type Box,
  contains,
  distanceBetweenSegments,
  overlaps,
  type Point,
} from "../model/geometry";

function crosses(box: Box, from: Point, to: Point): boolean {
  const { minX, minY, maxX, maxY } = box;
  // A segment that passes through a box with neither end in it cuts one of its diagonals.
  return (
    contains(box, from) ||
    contains(box, to) ||
    distanceBetweenSegments(from, to, { x: minX, y: minY }, { x: maxX, y: maxY }) === 0 ||
    distanceBetweenSegments(from, to, { x: minX, y: maxY }, { x: maxX, y: minY }) === 0
  );
}

/** The runs of a stroke outside the boxes. Each gets its own position, since the old one may be covered. */
function cutStroke(stroke: Stroke, covers: Box[]): Stroke[] {
  const runs: number[][] = [[]];
  const trace = traceOf(stroke);
  trace.forEach((point, index) => {
    if (covers.some((box) => crosses(box, trace[index - 1] ?? point, point))) runs.push([]);
    if (!covers.some((box) => contains(box, point))) runs.at(-1)?.push(index);
  });
  if (runs.length === 1) return [stroke];
  return runs
    .filter((run) => run.length > 0)
    .map((run, number) => {
      const start = trace[run[0] as number] as Point;
      const numbers = run.flatMap((index) => {
        const { x, y } = trace[index] as Point;
        return [x - start.x, y - start.y, stroke.points[index * NUMBERS_PER_POINT + 2] as number];
      });
      return {
        ...stroke,
        ...start,
        id: `${stroke.id}.${number}`,
        points: new Float32Array(numbers),
      };
    });
}

/**
 * Takes out what lies under a redaction: the covered parts of strokes, and any text or shape that
 * one touches. Photos stay, to have it burnt in.
 */
export function dropRedacted(elements: BoardElement[]): BoardElement[] {
  const redactions = elements.filter(({ type }) => type === "redaction").map(boundsOf);
  if (redactions.length === 0) return elements;
  const kept = elements.flatMap((element): BoardElement[] => {
    const bounds = boundsOf(element);
    const covers = redactions.filter((cover) => overlaps(cover, bounds));
    if (covers.length === 0 || element.type === "photo" || element.type === "redaction")
      return [element];
    if (isStroke(element)) return cutStroke(element, covers);
    if ("text" in element && element.text !== "")
      return element.type === "link" ? [{ ...element, text: "" }] : [];
    const isCovered = traceOf(element).some((point, index, trace) =>
      covers.some((box) => crosses(box, trace[index - 1] ?? point, point)),
    );
    return isCovered ? [] : [element];
  });
  const ids = new Set(kept.map(({ id }) => id));
  return kept.filter(
    (element) => element.type !== "link" || (ids.has(element.from) && ids.has(element.to)),
  );
}
