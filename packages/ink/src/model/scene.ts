import RBush from "rbush";
import { type BoardElement, boundsOf } from "./elements";
import { type Box, boxAround } from "./geometry";

type Entry = Box & { element: BoardElement };

/** A board's elements, indexed by where they are. */
export class Scene {
  topOrder = 0;
  private readonly entries = new Map<string, Entry>();
  private readonly index = new RBush<Entry>();

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  get bounds(): Box {
    const corners = [...this.entries.values()].flatMap(({ minX, minY, maxX, maxY }) => [
      { x: minX, y: minY },
      { x: maxX, y: maxY },
    ]);
    return boxAround(corners);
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
      .toSorted((a, b) => a.order - b.order);
  }
}
