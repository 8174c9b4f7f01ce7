import type { Block, BoardElement, Link } from "../model/elements";
import { distance, type Point } from "../model/geometry";
import type { Edit } from "../model/history";
import type { Colour } from "../model/palette";
import type { Scene } from "../model/scene";

/** Starts the id of each of a diagram's elements, which keeps them together in storage. */
export const DIAGRAM_PREFIX = "~";

const BLOCK_PREFIX = `${DIAGRAM_PREFIX}block `;
const LINK_GAP = 5;

/** A diagram as an agent reads it. */
export interface Diagram {
  blocks: Array<{
    id: string;
    label: string;
    shape: Block["shape"];
    colour: Colour;
    x: number;
    y: number;
    width: number;
    height: number;
  }>;
  arrows: Array<{ from: string; to: string; label: string }>;
}

export function isInDiagram(element: BoardElement): element is Block | Link {
  return element.type === "block" || element.type === "link";
}

function centreOf({ x, y, spanX, spanY }: Block): Point {
  return { x: x + spanX / 2, y: y + spanY / 2 };
}

/** Where a line from a point inside a block towards another leaves it. */
function exitOf(block: Block, start: Point, towards: Point): Point {
  const [runX, runY] = [towards.x - start.x, towards.y - start.y];
  const share = Math.min(
    0.5,
    (block.spanX / 2 + LINK_GAP) / Math.abs(runX),
    (block.spanY / 2 + LINK_GAP) / Math.abs(runY),
  );
  return { x: start.x + runX * share, y: start.y + runY * share };
}

function routeBetween(from: Block, to: Block): Pick<Link, "x" | "y" | "spanX" | "spanY"> {
  if (from.id === to.id)
    return { x: from.x + from.spanX + LINK_GAP, y: centreOf(from).y - 12, spanX: 0, spanY: 24 };
  const [a, b] = [centreOf(from), centreOf(to)];
  const [start, end] = [exitOf(from, a, b), exitOf(to, b, a)];
  // A little to its own right, so that an arrow each way makes two lines.
  const aside = 6 / (distance(a, b) || 1);
  return {
    x: start.x - (b.y - a.y) * aside,
    y: start.y + (b.x - a.x) * aside,
    spanX: end.x - start.x,
    spanY: end.y - start.y,
  };
}

export function createBlock({
  id,
  label,
  width,
  height,
  ...rest
}: Diagram["blocks"][number]): Block {
  return {
    ...rest,
    type: "block",
    id: BLOCK_PREFIX + id,
    order: -1,
    text: label,
    spanX: width,
    spanY: height,
  };
}

export function createLink(from: Block, to: Block, text: string): Link {
  return {
    type: "link",
    id: DIAGRAM_PREFIX + crypto.randomUUID(),
    order: -2,
    from: from.id,
    to: to.id,
    text,
    ...routeBetween(from, to),
  };
}

export function diagramToElements({ blocks, arrows }: Diagram): BoardElement[] {
  const byId = new Map(blocks.map((block) => [block.id, createBlock(block)]));
  return [
    ...byId.values(),
    ...arrows.map(({ from, to, label }) =>
      createLink(byId.get(from) as Block, byId.get(to) as Block, label),
    ),
  ];
}

/** In one order and in whole units, so that two equal diagrams are equal as JSON. */
export function elementsToDiagram(elements: BoardElement[]): Diagram {
  const nameOf = (id: string): string => id.slice(BLOCK_PREFIX.length);
  const sorted = <Part>(parts: Part[]): Part[] =>
    parts.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  const blocks = elements
    .filter((element) => element.type === "block")
    .map(({ id, text, shape, colour, x, y, spanX, spanY }) => ({
      id: nameOf(id),
      label: text,
      shape,
      colour,
      x: Math.round(x),
      y: Math.round(y),
      width: Math.ceil(spanX),
      height: Math.ceil(spanY),
    }));
  const arrows = elements
    .filter((element) => element.type === "link")
    .map(({ from, to, text }) => ({ from: nameOf(from), to: nameOf(to), label: text }));
  return {
    blocks: sorted(blocks),
    arrows: sorted(arrows).filter(({ from, to }) =>
      [from, to].every((end) => blocks.some(({ id }) => id === end)),
    ),
  };
}

/** Extends an edit so that the links of a moved block follow it, and those of a deleted one go. */
export function withLinks(scene: Scene, edit: Edit): Edit {
  const touched = new Set(edit.removed.filter(({ type }) => type === "block").map(({ id }) => id));
  if (touched.size === 0) return edit;
  const blockAfter = (id: string): Block | undefined =>
    (touched.has(id) ? edit.added.find((element) => element.id === id) : scene.get(id)) as
      Block | undefined;
  const links = scene.all.filter(
    (element): element is Link =>
      element.type === "link" &&
      (touched.has(element.from) || touched.has(element.to)) &&
      !edit.removed.includes(element),
  );
  const rerouted = links.flatMap((link) => {
    const [from, to] = [blockAfter(link.from), blockAfter(link.to)];
    return from && to ? { ...link, ...routeBetween(from, to) } : [];
  });
  return { removed: [...edit.removed, ...links], added: [...edit.added, ...rerouted] };
}
