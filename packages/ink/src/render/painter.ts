import { type Remote, wrap } from "comlink";
import type { BoardElement } from "../model/elements";
import type { Studio } from "./studio";

/** The main thread's side of the worker, which holds its own copy of the scene. */
export class Painter {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  readonly studio: Remote<Studio> = wrap<Studio>(this.worker);
  private readonly photos = new Map<string, Promise<void>>();

  constructor(private readonly readPhoto: (hash: string) => Promise<Blob>) {}

  /** Resolves once the photos among the new elements can be painted. */
  async change(removedIds: string[], added: BoardElement[]): Promise<void> {
    void this.studio.change(removedIds, added);
    for (const element of added) {
      if (element.type !== "photo" || this.photos.has(element.hash)) continue;
      const { hash } = element;
      // One that can't be read shows as a grey box, and stops an export.
      this.photos.set(
        hash,
        this.readPhoto(hash)
          .then((content) => this.studio.addPhoto(hash, content))
          .catch(() => {}),
      );
    }
    await this.loaded();
  }

  async loaded(): Promise<void> {
    await Promise.all(this.photos.values());
  }

  close(): void {
    this.worker.terminate();
  }
}
