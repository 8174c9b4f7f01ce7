// Paints settled ink and exports, so that neither holds up the pen.
import type { BoardElement } from "../model/elements";
import type { Size } from "../model/geometry";
import { PAPER_COLOURS } from "../model/palette";
import { visibleBox } from "../model/camera";
import { Scene } from "../model/scene";
import { paint, type View } from "./paint";

export type Frame = View & Size;

export type PainterRequest =
  | { type: "change"; removedIds: string[]; added: BoardElement[] }
  | { type: "bitmap" | "picture"; id: number; frame: Frame };

export type PainterReply =
  { id: number; result: ImageBitmap | Blob } | { id: number; problem: string };

const scene = new Scene();

function render(frame: Frame): OffscreenCanvas {
  const canvas = new OffscreenCanvas(frame.width, frame.height);
  const brush = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  brush.fillStyle = PAPER_COLOURS[frame.paper];
  brush.fillRect(0, 0, frame.width, frame.height);
  for (const element of scene.within(visibleBox({ ...frame, zoom: frame.scale }, frame)))
    paint(brush, element, frame);
  return canvas;
}

async function answer(request: PainterRequest): Promise<void> {
  if (request.type === "change") {
    scene.change(request.removedIds, request.added);
    return;
  }
  const { id } = request;
  try {
    const canvas = render(request.frame);
    const result =
      request.type === "bitmap" ? canvas.transferToImageBitmap() : await canvas.convertToBlob();
    postMessage({ id, result }, { transfer: result instanceof Blob ? [] : [result] });
  } catch (error) {
    postMessage({ id, problem: String(error) });
  }
}

addEventListener("message", ({ data }: MessageEvent<PainterRequest>) => void answer(data));
