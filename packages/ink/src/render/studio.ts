import { hashBlob } from "@lapdesk/protocol";
import { transfer } from "comlink";
import { writeDocument } from "../export/document";
import { frameFor, markDetail, planFrames, withMargin } from "../export/frames";
import { dropRedacted } from "../export/redaction";
import { visibleBox } from "../model/camera";
import { type BoardElement, boundsOf, type Photo, type Redaction } from "../model/elements";
import { type Box, overlaps, type Size } from "../model/geometry";
import { type Paper, PAPER_COLOURS } from "../model/palette";
import { Scene } from "../model/scene";
import { paint, type View } from "./paint";

export type Frame = View & Size;

const JPEG_QUALITY = 0.92;
const THUMBNAIL_PIXELS = 480;

/** A board without what its redactions cover, ready to leave the device. */
export interface Packed {
  /** Photos with redactions burnt in, by the hash that the document calls them. */
  burnt: Map<string, Blob>;
  /** Every photo that the document names. */
  photos: string[];
  document: Blob;
}

export function boxOf(frame: Frame): Box {
  return visibleBox({ ...frame, zoom: frame.scale }, frame);
}

function handOver(canvas: OffscreenCanvas): ImageBitmap {
  const bitmap = canvas.transferToImageBitmap();
  return transfer(bitmap, [bitmap]);
}

/** The worker's copy of the board, and everything that makes pixels from it. */
export class Studio {
  private readonly scene = new Scene();
  private readonly photos = new Map<string, ImageBitmap>();
  private liftedIds = new Set<string>();

  change(removedIds: string[], added: BoardElement[]): void {
    this.scene.change(removedIds, added);
  }

  async addPhoto(hash: string, content: Blob): Promise<void> {
    this.photos.set(hash, await createImageBitmap(content));
  }

  tile(frame: Frame): ImageBitmap {
    const elements = this.scene.within(boxOf(frame)).filter(({ id }) => !this.liftedIds.has(id));
    return handOver(this.render(frame, elements).canvas);
  }

  /** Takes elements out of the tiles, and returns their picture with nothing behind it. */
  lift(ids: string[], frame: Frame): ImageBitmap {
    this.liftedIds = new Set(ids);
    const elements = this.scene.within(boxOf(frame)).filter(({ id }) => this.liftedIds.has(id));
    return handOver(this.render(frame, elements, "transparent").canvas);
  }

  putDown(): void {
    this.liftedIds.clear();
  }

  thumbnail(paper: Paper): Promise<Blob> {
    const frame = frameFor(withMargin(this.scene.bounds), paper, THUMBNAIL_PIXELS);
    return this.render(frame, this.scene.within(boxOf(frame))).canvas.convertToBlob();
  }

  /** One picture, or a map and then its details. */
  pictures(area: Box | null, paper: Paper, maxCount: number): Promise<Blob[]> {
    const { overview, details } = planFrames(this.scene, area, paper, maxCount);
    return Promise.all(
      [overview, ...details].map((frame, index) => {
        const elements = this.scene.within(boxOf(frame));
        if (elements.some((element) => element.type === "photo" && !this.photos.has(element.hash)))
          throw new Error("One of its photos is missing.");
        const brush = this.render(frame, elements);
        if (index === 0)
          details.forEach((detail, number) => markDetail(brush, frame, detail, number));
        else markDetail(brush, frame, frame, index - 1);
        const hasPhoto = elements.some(({ type }) => type === "photo");
        return brush.canvas.convertToBlob(
          hasPhoto ? { type: "image/jpeg", quality: JPEG_QUALITY } : {},
        );
      }),
    );
  }

  async pack(): Promise<Packed> {
    const burnt = new Map<string, Blob>();
    const elements = dropRedacted(this.scene.all);
    const redactions = elements.filter((element) => element.type === "redaction");
    for (const [index, photo] of elements.entries()) {
      if (photo.type !== "photo") continue;
      const covers = redactions.filter((cover) => overlaps(boundsOf(cover), boundsOf(photo)));
      if (covers.length === 0) continue;
      const content = await this.burn(photo, covers);
      const hash = await hashBlob(await content.arrayBuffer());
      burnt.set(hash, content);
      elements[index] = { ...photo, hash };
    }
    const photos = new Set(
      elements.flatMap((element) => (element.type === "photo" ? element.hash : [])),
    );
    return { burnt, photos: [...photos], document: await writeDocument(elements) };
  }

  private burn(photo: Photo, covers: Redaction[]): Promise<Blob> {
    const bitmap = this.photos.get(photo.hash);
    if (!bitmap) throw new Error("One of its photos is missing.");
    const frame = {
      x: photo.x,
      y: photo.y,
      scale: bitmap.width / photo.spanX,
      paper: "light" as const,
      width: bitmap.width,
      height: bitmap.height,
    };
    return this.render(frame, [photo, ...covers], "transparent").canvas.convertToBlob();
  }

  private render(
    frame: Frame,
    elements: BoardElement[],
    background: string = PAPER_COLOURS[frame.paper],
  ): OffscreenCanvasRenderingContext2D {
    const brush = new OffscreenCanvas(frame.width, frame.height).getContext(
      "2d",
    ) as OffscreenCanvasRenderingContext2D;
    brush.fillStyle = background;
    brush.fillRect(0, 0, frame.width, frame.height);
    brush.imageSmoothingQuality = "high";
    for (const element of elements) paint(brush, element, frame, this.photos);
    return brush;
  }
}
