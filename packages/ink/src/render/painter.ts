import type { BoardElement } from "../model/elements";
import type { Frame, PainterReply, PainterRequest } from "./worker";

/** The main thread's side of the worker, which holds its own copy of the scene. */
export class Painter {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private readonly waiting = new Map<number, (reply: PainterReply) => void>();
  private nextId = 1;

  constructor() {
    this.worker.addEventListener("message", ({ data }: MessageEvent<PainterReply>) => {
      this.waiting.get(data.id)?.(data);
      this.waiting.delete(data.id);
    });
  }

  change(removedIds: string[], added: BoardElement[]): void {
    this.post({ type: "change", removedIds, added });
  }

  bitmap(frame: Frame): Promise<ImageBitmap> {
    return this.request("bitmap", frame) as Promise<ImageBitmap>;
  }

  picture(frame: Frame): Promise<Blob> {
    return this.request("picture", frame) as Promise<Blob>;
  }

  close(): void {
    this.worker.terminate();
  }

  private async request(type: "bitmap" | "picture", frame: Frame): Promise<ImageBitmap | Blob> {
    const id = this.nextId++;
    this.post({ type, id, frame });
    const reply = await new Promise<PainterReply>((resolve) => this.waiting.set(id, resolve));
    if ("problem" in reply) throw new Error(`The board could not be drawn. ${reply.problem}`);
    return reply.result;
  }

  private post(request: PainterRequest): void {
    this.worker.postMessage(request);
  }
}
