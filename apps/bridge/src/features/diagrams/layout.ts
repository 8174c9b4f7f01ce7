import type { Diagram, GivenBlock } from "@lapdesk/protocol";

const GAP = { x: 56, y: 84 };
const MIN_SIZE = { width: 150, height: 60 };
const MAX_WIDTH = 280;
const CHARACTER_WIDTH = 9.5;
const LINE_HEIGHT = 23;
const PADDING = 28;
const MAX_BLOCKS_IN_A_ROW = 12;

type Block = Diagram["blocks"][number];
type Arrows = Diagram["arrows"];

function sizeFor(label: string): { width: number; height: number } {
  const lengths = label.split("\n").map((line) => line.length * CHARACTER_WIDTH);
  const width = Math.min(
    MAX_WIDTH,
    Math.max(MIN_SIZE.width, ...lengths.map((length) => length + PADDING)),
  );
  const lines = lengths.reduce(
    (sum, length) => sum + Math.max(1, Math.ceil(length / (width - PADDING))),
    0,
  );
  return {
    width: Math.ceil(width),
    height: Math.max(MIN_SIZE.height, lines * LINE_HEIGHT + PADDING),
  };
}

/** Each block one row below the lowest that points to it. An arrow that closes a cycle is left out. */
function toRows(blocks: Block[], arrows: Arrows): Block[][] {
  const targetsOf = (id: string): string[] =>
    arrows.filter(({ from }) => from === id).map(({ to }) => to);
  const unseen = new Set(blocks.map(({ id }) => id));
  const sorted: string[] = [];
  function visit(id: string): void {
    if (!unseen.delete(id)) return;
    for (const target of targetsOf(id)) visit(target);
    sorted.unshift(id);
  }
  for (const { id } of blocks) visit(id);

  const depths = new Map<string, number>();
  for (const id of sorted)
    depths.set(
      id,
      Math.max(
        0,
        ...arrows.filter(({ to }) => to === id).map(({ from }) => (depths.get(from) ?? -1) + 1),
      ),
    );
  return Array.from({ length: Math.max(...depths.values()) + 1 }, (_, depth) =>
    blocks.filter(({ id }) => depths.get(id) === depth),
  );
}

/**
 * Gives every block a place. One that has none keeps its place in the earlier revision, so the
 * user's ink stays on it. The rest go in rows below, each near the blocks that point to it.
 */
export function layOut(given: GivenBlock[], arrows: Arrows, earlier: Block[]): Block[] {
  const blocks = given.map((block): Block => {
    const before = earlier.find(({ id }) => id === block.id);
    const size = before?.label === block.label ? before : sizeFor(block.label);
    return {
      ...block,
      width: block.width ?? size.width,
      height: block.height ?? size.height,
      x: block.x ?? before?.x ?? NaN,
      y: block.y ?? before?.y ?? NaN,
    };
  });
  const isPlaced = ({ x, y }: Block): boolean => !Number.isNaN(x + y);
  const loose = blocks.filter((block) => !isPlaced(block));
  if (loose.length === 0) return blocks;

  function wantedCentre({ id }: Block): number {
    const sourceIds = new Set(arrows.filter(({ to }) => to === id).map(({ from }) => from));
    const sources = blocks.filter((block) => sourceIds.has(block.id) && isPlaced(block));
    return sources.reduce((sum, { x, width }) => sum + (x + width / 2) / sources.length, 0);
  }

  let top = Math.max(0, ...blocks.filter(isPlaced).map(({ y, height }) => y + height + GAP.y));
  for (const wide of toRows(loose, arrows)) {
    const centres = new Map(wide.map((block) => [block, wantedCentre(block)]));
    const ordered = wide.toSorted((a, b) => Number(centres.get(a)) - Number(centres.get(b)));
    while (ordered.length > 0) {
      const row = ordered.splice(0, MAX_BLOCKS_IN_A_ROW);
      const centre = row.reduce((sum, block) => sum + Number(centres.get(block)) / row.length, 0);
      let left = Math.round(
        centre - row.reduce((sum, { width }) => sum + width + GAP.x, -GAP.x) / 2,
      );
      for (const block of row) {
        Object.assign(block, { x: left, y: top });
        left += block.width + GAP.x;
      }
      top += Math.max(...row.map(({ height }) => height)) + GAP.y;
    }
  }
  return blocks;
}
