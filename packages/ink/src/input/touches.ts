import { distance, type ScreenPoint } from "../model/geometry";

const TAP_MS = 300;
const TAP_SLOP_PIXELS = 12;

export interface TouchActions {
  moveCamera(from: ScreenPoint, to: ScreenPoint, factor: number): void;
  tap(fingers: number): void;
}

function midpoint(a: ScreenPoint, b: ScreenPoint): ScreenPoint {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 } as ScreenPoint;
}

/** The fingers on the glass: two pan and zoom, and a quick touch of several is a tap. */
export class Touches {
  private readonly fingers = new Map<number, { start: ScreenPoint; now: ScreenPoint }>();
  private tap: { startedAt: number; fingers: number } | null = null;

  constructor(private readonly actions: TouchActions) {}

  get count(): number {
    return this.fingers.size;
  }

  down(id: number, point: ScreenPoint, time: number): void {
    if (this.count === 0) this.tap = { startedAt: time, fingers: 0 };
    this.fingers.set(id, { start: point, now: point });
    if (this.tap) this.tap.fingers = Math.max(this.tap.fingers, this.count);
  }

  move(id: number, point: ScreenPoint): void {
    const finger = this.fingers.get(id);
    if (!finger) return;
    if (distance(finger.start, point) > TAP_SLOP_PIXELS) this.tap = null;
    const other = [...this.fingers.values()].find((candidate) => candidate !== finger)?.now;
    if (other && this.count === 2) {
      const factor = Math.max(1, distance(point, other)) / Math.max(1, distance(finger.now, other));
      this.actions.moveCamera(midpoint(finger.now, other), midpoint(point, other), factor);
    }
    finger.now = point;
  }

  up(id: number, time: number, wasCancelled: boolean): void {
    if (!this.fingers.delete(id)) return;
    if (wasCancelled) this.tap = null;
    if (this.count === 0 && this.tap && time - this.tap.startedAt < TAP_MS)
      this.actions.tap(this.tap.fingers);
  }

  /** They were a resting hand. */
  forget(): void {
    this.fingers.clear();
    this.tap = null;
  }
}
