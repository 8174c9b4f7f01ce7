import type { BoardElement } from "../model/elements";
import type { Box } from "../model/geometry";
import type { Paper } from "../model/palette";
import { Painter } from "../render/painter";
import type { Packed } from "../render/studio";

/** Makes pictures and documents of a board, off the main thread. */
export class Exporter {
  constructor(private readonly painter: Painter) {}

  /** For a board that is not open in an editor. */
  static async of<Result>(
    elements: BoardElement[],
    readPhoto: (hash: string) => Promise<Blob>,
    work: (exporter: Exporter) => Promise<Result>,
  ): Promise<Result> {
    const painter = new Painter(readPhoto);
    void painter.change([], elements);
    return work(new Exporter(painter)).finally(() => painter.close());
  }

  async pictures(area: Box | null, paper: Paper, maxCount: number): Promise<Blob[]> {
    await this.painter.loaded();
    return this.painter.studio.pictures(area, paper, maxCount);
  }

  async thumbnail(paper: Paper): Promise<Blob> {
    await this.painter.loaded();
    return this.painter.studio.thumbnail(paper);
  }

  async pack(): Promise<Packed> {
    await this.painter.loaded();
    return this.painter.studio.pack();
  }
}
