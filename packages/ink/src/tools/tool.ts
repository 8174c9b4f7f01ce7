import type { BoardElement } from "../model/elements";
import type { BoardPoint } from "../model/geometry";
import type { Edit } from "../model/history";
import type { Colour } from "../model/palette";
import type { Scene } from "../model/scene";

export type Sample = BoardPoint & { pressure: number };

/** What a tool may see and do. */
export interface Desk {
  scene: Scene;
  colour: Colour;
  /** In board units, so that a line looks the same when drawn at any zoom. */
  width: number;
  /** Board units per screen pixel. */
  pixel: number;
  preview(elements: BoardElement[]): void;
  /** Changes the board without an undo step. */
  apply(edit: Edit): void;
  /** Makes an undo step of what has been applied. */
  record(edit: Edit): void;
}

/** One press of the pen. It gets exactly one of `finish` and `abandon`. */
export interface Gesture {
  move(samples: Sample[], predicted: Sample[]): void;
  finish(): void;
  /** The press turned out to be a palm, or the start of a pinch. */
  abandon(): void;
}

export type Tool = (desk: Desk, start: Sample) => Gesture;

export function commit(desk: Desk, edit: Edit): void {
  desk.apply(edit);
  desk.record(edit);
}

export function placeAt(
  { scene }: Desk,
  { x, y }: BoardPoint,
): Pick<BoardElement, "id" | "order" | "x" | "y"> {
  return { id: crypto.randomUUID(), order: scene.topOrder + 1, x, y };
}
