import { type BoardElement, isTouched } from "../model/elements";
import { boxAround, grow } from "../model/geometry";
import type { Desk, Gesture, Sample } from "./tool";

const RADIUS_PIXELS = 8;

/** Rubbing out a mark must not take the photo or diagram under it, or uncover a secret. */
function isErasable({ type }: BoardElement): boolean {
  return type !== "photo" && type !== "redaction" && type !== "block" && type !== "link";
}

/** Takes whole elements. One sweep is one undo step. */
export function eraser(desk: Desk, start: Sample): Gesture {
  const radius = RADIUS_PIXELS * desk.pixel;
  const erased: BoardElement[] = [];
  let from = start;

  function sweepTo(to: Sample): void {
    const removed = desk.scene
      .within(grow(boxAround([from, to]), radius))
      .filter((element) => isErasable(element) && isTouched(element, from, to, radius));
    from = to;
    if (removed.length === 0) return;
    erased.push(...removed);
    desk.apply({ removed, added: [] });
  }

  sweepTo(start);
  return {
    move: (samples) => samples.forEach(sweepTo),
    finish() {
      if (erased.length > 0) desk.record({ removed: erased, added: [] });
    },
    abandon: () => desk.apply({ removed: [], added: erased }),
  };
}
