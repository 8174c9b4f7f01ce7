import RBush from "rbush";
import { type BoardElement, boundsOf, isTouched } from "./elements";
import { type Box, boxAround, grow, type Point } from "./geometry";

type Entry = Box & { element: BoardElement };

/** A redaction covers whatever it overlaps, whichever came first. */
function backToFront(a: BoardElement, b: BoardElement): number {
  return Number(a.type === "redaction") - Number(b.type === "redaction") || a.order - b.order;
}

/** A board's elements, indexed by where they are. */
export class Scene {
  topOrder = 0;
  private readonly entries = new Map<string, Entry>();
  private readonly index = new RBush<Entry>();

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  get bounds(): Box {
    const { minX, minY, maxX, maxY } = this.index.toJSON() as Box;
    return { minX, minY, maxX, maxY };
  }

  get all(): BoardElement[] {
    return Array.from(this.entries.values(), ({ element }) => element);
  }

  get(id: string): BoardElement | undefined {
    return this.entries.get(id)?.element;
  }

  change(removedIds: string[], added: BoardElement[]): void {
    for (const id of removedIds) {
      const entry = this.entries.get(id);
      if (entry) this.index.remove(entry);
      this.entries.delete(id);
    }
    const entries = added.map((element) => ({ ...boundsOf(element), element }));
    for (const entry of entries) {
      this.entries.set(entry.element.id, entry);
      this.topOrder = Math.max(this.topOrder, entry.element.order);
    }
    this.index.load(entries);
  }

  /** Back to front. */
  within(box: Box): BoardElement[] {
    return this.index
      .search(box)
      .map(({ element }) => element)
      .toSorted(backToFront);
  }

  /** Back to front. */
  under(point: Point, radius: number): BoardElement[] {
    return this.within(grow(boxAround([point]), radius)).filter((element) =>
      isTouched(element, point, point, radius),
    );
  }
}
