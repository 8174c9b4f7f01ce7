// Decodes images in a process of its own, so that a bad one can't take the bridge down and the
// memory goes back afterwards.

import {
  failed,
  findSizeProblem,
  fitReadable,
  LapdeskError,
  type Outcome,
} from "@lapdesk/protocol";
import decodeHeic from "heic-decode";
import sharp, { type Sharp } from "sharp";

export interface DecoderRequest {
  job: "check" | "convert" | "fit";
  /** What `fit` aims for. It leaves alone an image that is small enough. */
  maxBytes?: number;
  content: Buffer;
}

function requireSize({ width, height }: { width: number; height: number }): void {
  const problem = findSizeProblem(width, height);
  if (problem) throw new LapdeskError("too_large", `The image ${problem}`);
}

async function open(content: Buffer): Promise<Sharp> {
  const image = sharp(content, { limitInputPixels: false, failOn: "error", autoOrient: true });
  const metadata = await image.metadata();
  requireSize(metadata);
  if (metadata.compression !== "hevc") return image;
  // sharp reads a HEIC's size, but has no decoder for it.
  const { width, height, data } = await decodeHeic({ buffer: content });
  return sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: false });
}

async function work({ job, content, maxBytes = Infinity }: DecoderRequest): Promise<Buffer> {
  const image = await open(content);
  if (job === "check") return image.resize(16, 16, { fit: "fill" }).raw().toBuffer();
  const { autoOrient: upright } = await image.metadata();
  let { width } = fitReadable(upright.width, upright.height);
  if (job === "fit" && width === upright.width && content.length <= maxBytes) return content;
  for (; ; width = Math.floor(width * 0.75)) {
    const jpeg = await image
      .clone()
      .resize({ width })
      .flatten({ background: "white" })
      .jpeg({ quality: 90 })
      .toBuffer();
    if (jpeg.length <= maxBytes) return jpeg;
  }
}

process.on("message", (request: DecoderRequest) => {
  void work(request)
    .then(
      (value): Outcome<Buffer> => ({ ok: true, value }),
      (error: unknown) =>
        error instanceof LapdeskError
          ? failed(error.code, error.message)
          : failed("unsupported_image", "The image is damaged, and can't be decoded."),
    )
    .then((outcome) => process.send?.(outcome));
});
