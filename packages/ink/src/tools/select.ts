import { type BoardElement, type Move, moveElement, traceOf } from "../model/elements";
import { boxAround, contains, distance, encloses, type Point, sizeOf } from "../model/geometry";
import { commit, type Desk, dragging, type Gesture, REACH_PIXELS, type Sample } from "./tool";

const HANDLE_REACH_PIXELS = 22;
const MIN_SCALE = 0.05;
const SHARE_INSIDE = 0.6;

function carry(desk: Desk, start: Sample, moveTo: (end: Sample) => Move): Gesture {
  // A link has no place of its own.
  const removed = desk.picked.elements.filter(({ type }) => type !== "link");
  const lifted = desk.picked.lift();
  const gesture = dragging(
    start,
    (end) => lifted.carry(moveTo(end)),
    (end) => {
      if (end !== start && removed.length > 0) {
        const added = removed.map((element) => moveElement(element, moveTo(end)));
        commit(desk, { removed, added });
        desk.picked.set(added);
      }
      lifted.putDown();
    },
  );
  lifted.carry(moveTo(start));
  return { ...gesture, abandon: lifted.putDown };
}

function lasso(desk: Desk, start: Sample): Gesture {
  const loop: Point[] = [start];
  function choose(): BoardElement[] {
    const box = boxAround(loop);
    const reach = REACH_PIXELS * desk.pixel;
    if (Math.max(sizeOf(box).width, sizeOf(box).height) < reach)
      return desk.scene.under(start, reach).slice(-1);
    return desk.scene.within(box).filter((element) => {
      const trace = traceOf(element);
      const samples = trace.filter((_, index) => index % Math.ceil(trace.length / 8) === 0);
      return (
        element.type !== "link" &&
        samples.filter((point) => encloses(loop, point)).length >= SHARE_INSIDE * samples.length
      );
    });
  }
  desk.picked.set([]);
  return {
    move(samples) {
      loop.push(samples.at(-1) ?? start);
      desk.preview({ lasso: loop });
    },
    finish: () => desk.picked.set(choose()),
    abandon() {},
  };
}

/** A tap or a loop selects. Dragging the selection moves it, and dragging its corner resizes it. */
export function select(desk: Desk, start: Sample): Gesture {
  const isInside = (): boolean => desk.picked.box !== null && contains(desk.picked.box, start);
  const { box } = desk.picked;
  if (box && distance(start, { x: box.maxX, y: box.maxY }) <= HANDLE_REACH_PIXELS * desk.pixel) {
    const origin = { x: box.minX, y: box.minY };
    const along = ({ x, y }: Point): number => x - origin.x + (y - origin.y);
    return carry(desk, start, (end) => ({
      origin,
      scale: Math.max(MIN_SCALE, along(end) / Math.max(along(start), desk.pixel)),
      shift: { x: 0, y: 0 },
    }));
  }
  // A block moves at the first touch, as in any diagram editor.
  const top = desk.scene.under(start, 0).at(-1);
  if (!isInside() && top?.type === "block") desk.picked.set([top]);
  if (!isInside()) return lasso(desk, start);
  return carry(desk, start, (end) => ({
    origin: start,
    scale: 1,
    shift: { x: end.x - start.x, y: end.y - start.y },
  }));
}
