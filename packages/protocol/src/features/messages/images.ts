import { MAX_IMAGE_PIXELS } from "../../limits";

/** About 3,070 by 2,300. By area, so that a long screenshot keeps its width. */
const READABLE_PIXELS = 7_000_000;
const MAX_SIDE = 16_000;

export function fitReadable(width: number, height: number): { width: number; height: number } {
  const scale = Math.min(
    1,
    Math.sqrt(READABLE_PIXELS / (width * height)),
    MAX_SIDE / Math.max(width, height),
  );
  return {
    width: Math.max(1, Math.round(width * scale)),
    height: Math.max(1, Math.round(height * scale)),
  };
}

/** Completes a sentence that starts with the image's name. */
export function findSizeProblem(width: number, height: number): string | null {
  if (width * height <= MAX_IMAGE_PIXELS) return null;
  return `is ${width} × ${height}, which is over the limit of ${MAX_IMAGE_PIXELS / 1e6} megapixels.`;
}
