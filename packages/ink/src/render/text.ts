import type { Point, Size } from "../model/geometry";
import type { Brush } from "./paint";

export const LINE_HEIGHT = 1.3;

/** Browsers round small fonts, so text is laid out at this size and then scaled. */
const LAYOUT_SIZE = 32;
const FONT = `500 ${LAYOUT_SIZE}px -apple-system, BlinkMacSystemFont, Inter, sans-serif`;

let ruler: OffscreenCanvasRenderingContext2D | undefined;

export function measureLine(line: string, size: number): number {
  ruler ??= Object.assign(
    new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D,
    { font: FONT },
  );
  return (ruler.measureText(line).width * size) / LAYOUT_SIZE;
}

export function measureLines(lines: string[], size: number): Size {
  return {
    width: lines.reduce((widest, line) => Math.max(widest, measureLine(line, size)), 0),
    height: lines.length * size * LINE_HEIGHT,
  };
}

export function wrap(text: string, size: number, width: number): string[] {
  return text.split("\n").flatMap((paragraph) => {
    const lines: string[] = [];
    for (const word of paragraph.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length > 0 && measureLine(longer, size) <= width) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  });
}

/** `at` is the top of the first line. */
export function paintLines(
  brush: Brush,
  lines: string[],
  at: Point,
  size: number,
  align: "left" | "center",
): void {
  brush.save();
  brush.translate(at.x, at.y);
  brush.scale(size / LAYOUT_SIZE, size / LAYOUT_SIZE);
  Object.assign(brush, { font: FONT, textAlign: align, textBaseline: "middle" });
  lines.forEach((line, index) =>
    brush.fillText(line, 0, (index + 0.5) * LAYOUT_SIZE * LINE_HEIGHT),
  );
  brush.restore();
}
