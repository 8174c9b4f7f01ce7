import type { BoardPoint, ScreenPoint } from "../model/geometry";
import type { Gesture, Sample } from "../tools/tool";
import { type TouchActions, Touches } from "./touches";

/** A second finger this soon means that the first was never meant to draw. */
const PINCH_GRACE_MS = 200;
/** A hand stays on the glass between the strokes of a word. */
const PALM_AFTER_PEN_MS = 250;
const PALM_PIXELS = 100;
const EVEN_PRESSURE = 0.5;
const WHEEL_ZOOM_RATE = 0.01;

export interface PointerActions extends TouchActions {
  hasPencil(): boolean;
  notePencil(): void;
  toBoard(point: ScreenPoint): BoardPoint;
  begin(start: Sample): Gesture;
  /** Called after a gesture has finished or been abandoned. */
  end(): void;
}

/** Tilting the Pencil past halfway broadens the line, as with a real one. */
function pressureOf({ pressure, tiltX, tiltY }: PointerEvent): number {
  const lean = Math.max(0, Math.min(90, Math.hypot(tiltX, tiltY)) - 45) / 45;
  return pressure + lean;
}

/** Decides which pointer draws, which ones move the board, and which are a palm. */
export class Pointers {
  private readonly touches: Touches;
  private drawing: {
    pointerId: number;
    isPen: boolean;
    isFinger: boolean;
    startedAt: number;
    gesture: Gesture;
  } | null = null;
  private penLiftedAt = -Infinity;
  private corner = { x: 0, y: 0 };

  constructor(
    private readonly surface: HTMLElement,
    private readonly actions: PointerActions,
    signal: AbortSignal,
  ) {
    this.touches = new Touches(actions);
    surface.addEventListener("pointerdown", (event) => this.down(event), { signal });
    // On the window, so that a stroke carries on over the palette and past the edge.
    addEventListener("pointermove", (event) => this.move(event), { signal });
    addEventListener("pointerup", (event) => this.up(event), { signal });
    addEventListener("pointercancel", (event) => this.up(event), { signal });
    surface.addEventListener("wheel", (event) => this.wheel(event), { signal, passive: false });
    // Without this, Scribble swallows strokes that follow each other quickly.
    surface.addEventListener("touchmove", (event) => event.preventDefault(), {
      signal,
      passive: false,
    });
    surface.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  }

  /** Ends the gesture under way, if any. */
  stop(how: "finish" | "abandon"): void {
    const gesture = this.drawing?.gesture;
    this.drawing = null;
    if (!gesture) return;
    gesture[how]();
    this.actions.end();
  }

  private down(event: PointerEvent): void {
    this.corner = this.surface.getBoundingClientRect();
    if (event.pointerType === "touch") {
      this.touchDown(event);
      return;
    }
    if (event.button !== 0) return;
    if (event.pointerType === "pen") this.actions.notePencil();
    this.touches.forget();
    this.stop(this.drawing?.isFinger ? "abandon" : "finish");
    this.begin(event);
  }

  private touchDown(event: PointerEvent): void {
    const isWriting = this.drawing?.isPen || event.timeStamp - this.penLiftedAt < PALM_AFTER_PEN_MS;
    if (isWriting || Math.max(event.width, event.height) > PALM_PIXELS) return;
    this.touches.down(event.pointerId, this.toScreen(event), event.timeStamp);
    if (this.drawing)
      this.stop(event.timeStamp - this.drawing.startedAt < PINCH_GRACE_MS ? "abandon" : "finish");
    else if (this.touches.count === 1 && !this.actions.hasPencil()) this.begin(event);
  }

  private begin(event: PointerEvent): void {
    const { pointerId, pointerType, timeStamp: startedAt } = event;
    const isPen = pointerType === "pen";
    const gesture = this.actions.begin(this.toSample(event, isPen));
    this.drawing = { pointerId, isPen, isFinger: pointerType === "touch", startedAt, gesture };
  }

  private move(event: PointerEvent): void {
    this.touches.move(event.pointerId, this.toScreen(event));
    if (event.pointerId !== this.drawing?.pointerId) return;
    const { gesture, isPen } = this.drawing;
    // Safari has these from 18.2.
    const coalesced = event.getCoalescedEvents?.() ?? [];
    const predicted = event.getPredictedEvents?.() ?? [];
    const toSamples = (events: PointerEvent[]): Sample[] =>
      events.map((each) => this.toSample(each, isPen));
    gesture.move(
      toSamples(coalesced.length > 0 ? coalesced : [event]),
      toSamples(predicted.slice(0, 2)),
    );
  }

  private up(event: PointerEvent): void {
    if (event.pointerType === "pen") this.penLiftedAt = event.timeStamp;
    // A cancelled pointer keeps its stroke: the system took the pointer, not the user's meaning.
    if (event.pointerId === this.drawing?.pointerId) this.stop("finish");
    this.touches.up(event.pointerId, event.timeStamp, event.type === "pointercancel");
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    this.corner = this.surface.getBoundingClientRect();
    const at = this.toScreen(event);
    if (event.ctrlKey || event.metaKey)
      this.actions.moveCamera(at, at, Math.exp(-event.deltaY * WHEEL_ZOOM_RATE));
    else
      this.actions.moveCamera(
        at,
        { x: at.x - event.deltaX, y: at.y - event.deltaY } as ScreenPoint,
        1,
      );
  }

  private toScreen({ clientX, clientY }: MouseEvent): ScreenPoint {
    return { x: clientX - this.corner.x, y: clientY - this.corner.y } as ScreenPoint;
  }

  private toSample(event: PointerEvent, isPen: boolean): Sample {
    return {
      ...this.actions.toBoard(this.toScreen(event)),
      pressure: isPen ? pressureOf(event) : EVEN_PRESSURE,
    };
  }
}
