import { type BoardElement, isStroke } from "../model/elements";

/** A released format is read for ever. A change adds a number, and a step that upgrades the last. */
const FORMAT = 1;

/** Gzipped JSON: `{format, elements}`, with each stroke's points as an array. */
export function writeDocument(elements: BoardElement[]): Promise<Blob> {
  // Seven digits hold all that a 32-bit float means.
  const plain = elements.map((element) =>
    isStroke(element)
      ? { ...element, points: Array.from(element.points, (value) => Number(value.toPrecision(7))) }
      : element,
  );
  return new Response(
    new Blob([JSON.stringify({ format: FORMAT, elements: plain })])
      .stream()
      .pipeThrough(new CompressionStream("gzip")),
  ).blob();
}

export async function readDocument(content: Blob): Promise<BoardElement[]> {
  const text = content.stream().pipeThrough(new DecompressionStream("gzip"));
  const { format, elements } = (await new Response(text).json()) as {
    format: number;
    elements: BoardElement[];
  };
  if (format > FORMAT) throw new Error("This drawing is from a newer Lapdesk. Update the app.");
  return elements.map((element) =>
    isStroke(element) ? { ...element, points: new Float32Array(element.points) } : element,
  );
}
