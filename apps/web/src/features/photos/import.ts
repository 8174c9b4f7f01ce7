import type { PhotoSource } from "@lapdesk/ink";
import {
  findSizeProblem,
  fitReadable,
  hasCode,
  LapdeskError,
  MAX_BLOB_BYTES,
} from "@lapdesk/protocol";
import { imageDimensionsFromData } from "image-dimensions";
import type { Client } from "../../data/client";
import { describeError } from "../../data/notices";

const JPEG_QUALITY = 0.9;
/** Formats that hold screenshots, whose text a JPEG would smudge. */
const LOSSLESS = new Set(["png", "gif", "webp"]);
const MAX_LOSSLESS_BYTES = 8_000_000;
const NAMED_AS_IMAGE = /\.(jpe?g|png|webp|gif|hei[cf]|avif|tiff?|bmp)$/i;

export type Imported = { name: string; hash: string; bytes: number } & (
  { type: "file" } | { type: "image"; width: number; height: number }
);

function refuse(file: File, why: string): LapdeskError {
  return new LapdeskError("bad_input", `“${file.name}” ${why}`);
}

async function decode({ blobs }: Client, file: File, format: string): Promise<ImageBitmap> {
  // With no type, since a file's comes from its name, which may be wrong.
  const decoded = await createImageBitmap(file.slice(), { imageOrientation: "from-image" }).catch(
    () => null,
  );
  if (decoded) return decoded;
  if (format !== "heic" && format !== "avif") throw refuse(file, "is a damaged image.");
  const converted = await blobs.convert(file).catch((error: unknown) => {
    throw refuse(
      file,
      hasCode(error, "unreachable")
        ? `is ${format.toUpperCase()}, which this browser opens only with the Mac's help.`
        : `can't be opened. ${describeError(error)}`,
    );
  });
  return createImageBitmap(converted);
}

/** Only pixels come out of a canvas, so location and other metadata are left behind. */
async function redraw(bitmap: ImageBitmap, isLossless: boolean): Promise<Blob> {
  const { width, height } = fitReadable(bitmap.width, bitmap.height);
  const brush = new OffscreenCanvas(width, height).getContext(
    "2d",
  ) as OffscreenCanvasRenderingContext2D;
  brush.imageSmoothingQuality = "high";
  brush.drawImage(bitmap, 0, 0, width, height);
  const png = isLossless && (await brush.canvas.convertToBlob());
  if (png && png.size <= MAX_LOSSLESS_BYTES) return png;
  Object.assign(brush, {
    globalCompositeOperation: "destination-over",
    fillStyle: "white",
  }).fillRect(0, 0, width, height);
  return brush.canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
}

async function importFile(client: Client, file: File): Promise<Imported> {
  const { name } = file;
  const header = imageDimensionsFromData(new Uint8Array(await file.arrayBuffer()));
  if (!header) {
    if (NAMED_AS_IMAGE.test(name))
      throw refuse(file, "is damaged, or is not a JPEG, PNG, WebP, GIF, HEIC or AVIF image.");
    return { type: "file", name, bytes: file.size, hash: await client.blobs.save(file) };
  }
  const problem = findSizeProblem(header.width, header.height);
  if (problem) throw refuse(file, problem);
  const bitmap = await decode(client, file, header.type);
  const size = fitReadable(bitmap.width, bitmap.height);
  const content = await redraw(bitmap, LOSSLESS.has(header.type)).finally(() => bitmap.close());
  return {
    type: "image",
    name,
    bytes: content.size,
    ...size,
    hash: await client.blobs.save(content),
  };
}

/** Stores each on the device, or rejects with the first that can't be used. One at a time, to spare memory. */
export async function importFiles(client: Client, files: File[]): Promise<Imported[]> {
  const large = files.find(({ size }) => size > MAX_BLOB_BYTES);
  if (large) throw refuse(large, `is over the limit of ${MAX_BLOB_BYTES / 1024 / 1024} MB.`);
  const imported: Imported[] = [];
  for (const file of files) imported.push(await importFile(client, file));
  return imported;
}

export async function importPhotos(client: Client, files: File[]): Promise<PhotoSource[]> {
  return (await importFiles(client, files)).map((imported, index) => {
    if (imported.type === "file") throw refuse(files[index] as File, "is not an image.");
    return imported;
  });
}
