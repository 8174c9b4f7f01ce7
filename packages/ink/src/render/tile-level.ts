import { type Camera, visibleBox } from "../model/camera";
import type { BoardElement } from "../model/elements";
import { type Box, grow, overlaps, type Size } from "../model/geometry";
import type { Paper } from "../model/palette";
import { paint } from "./paint";
import type { Frame } from "./studio";

const TILE_PIXELS = 512;

export interface Tile {
  frame: Frame;
  box: Box;
  /** Shows the worker's bitmap itself, with no copy. */
  canvas: HTMLCanvasElement | null;
  /** What was drawn after that bitmap was asked for. */
  overlay: HTMLCanvasElement | null;
  isCurrent: boolean;
  /** While the worker paints it: what was drawn since, to put on top when it arrives. */
  drawnSince: BoardElement[] | null;
}

/** The settled ink at one zoom, as opaque tiles. Moving it is one CSS transform. */
export class TileLevel {
  readonly element: HTMLElement = document.createElement("div");
  private readonly tiles = new Map<string, Tile>();
  private readonly scale: number;
  /** Tiles are placed from here, which keeps CSS's numbers small anywhere on the board. */
  private readonly origin: Camera;

  constructor(
    camera: Camera,
    readonly paper: Paper,
  ) {
    this.origin = camera;
    this.scale = camera.zoom * devicePixelRatio;
    this.element.style.cssText = "position:absolute;transform-origin:0 0;will-change:transform";
  }

  get zoom(): number {
    return this.origin.zoom;
  }

  place({ x, y, zoom }: Camera): void {
    // Whole device pixels keep ink sharp and seams shut.
    const snap = (offset: number): number =>
      Math.round(offset * zoom * devicePixelRatio) / devicePixelRatio;
    this.element.style.transform = `translate(${snap(this.origin.x - x)}px,${snap(this.origin.y - y)}px) scale(${zoom / this.zoom})`;
  }

  /** The next tile that needs painting, in view or within a margin of it. */
  findStale(camera: Camera, view: Size, marginTiles: number): Tile | undefined {
    const span = TILE_PIXELS / this.scale;
    const wanted = grow(visibleBox(camera, view), marginTiles * span);
    const [left, top] = [wanted.minX - this.origin.x, wanted.minY - this.origin.y];
    for (let row = Math.floor(top / span); this.origin.y + row * span < wanted.maxY; row++) {
      for (
        let column = Math.floor(left / span);
        this.origin.x + column * span < wanted.maxX;
        column++
      ) {
        const tile = this.tileAt(column, row);
        if (!tile.isCurrent) return tile;
      }
    }
    return undefined;
  }

  dropDistantTiles(camera: Camera, view: Size): void {
    const kept = grow(visibleBox(camera, view), (1.5 * TILE_PIXELS) / this.scale);
    for (const [key, tile] of this.tiles) {
      if (overlaps(tile.box, kept) || tile.drawnSince) continue;
      this.tiles.delete(key);
      tile.canvas?.remove();
      tile.overlay?.remove();
    }
  }

  show(tile: Tile, bitmap: ImageBitmap): void {
    (tile.canvas ??= this.createCanvas(tile))
      .getContext("bitmaprenderer")
      ?.transferFromImageBitmap(bitmap);
    tile.overlay?.remove();
    tile.overlay = null;
    for (const element of tile.drawnSince ?? []) this.paintOver(tile, element);
    tile.drawnSince = null;
  }

  /** A new front element needs no repaint of what is under it. */
  drawOnTop(element: BoardElement, bounds: Box): void {
    for (const tile of this.tiles.values()) {
      if (!overlaps(tile.box, bounds)) continue;
      tile.drawnSince?.push(element);
      if (!tile.canvas && !tile.drawnSince) tile.isCurrent = false;
      this.paintOver(tile, element);
    }
  }

  invalidate(boxes: Box[]): void {
    for (const tile of this.tiles.values())
      if (boxes.some((box) => overlaps(tile.box, box))) tile.isCurrent = false;
  }

  private paintOver(tile: Tile, element: BoardElement): void {
    tile.overlay ??= this.createCanvas(tile);
    paint(tile.overlay.getContext("2d") as CanvasRenderingContext2D, element, tile.frame);
  }

  private tileAt(column: number, row: number): Tile {
    const key = `${column} ${row}`;
    const known = this.tiles.get(key);
    if (known) return known;
    const { origin, scale, paper } = this;
    const [x, y] = [
      origin.x + (column * TILE_PIXELS) / scale,
      origin.y + (row * TILE_PIXELS) / scale,
    ];
    const frame = { x, y, scale, paper, width: TILE_PIXELS, height: TILE_PIXELS };
    const tile = {
      frame,
      box: visibleBox({ x, y, zoom: scale }, frame),
      canvas: null,
      overlay: null,
      isCurrent: false,
      drawnSince: null,
    };
    this.tiles.set(key, tile);
    return tile;
  }

  private createCanvas({ frame }: Tile): HTMLCanvasElement {
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = TILE_PIXELS;
    const [left, top] = [
      (frame.x - this.origin.x) * this.zoom,
      (frame.y - this.origin.y) * this.zoom,
    ];
    const side = (TILE_PIXELS * this.zoom) / this.scale;
    canvas.style.cssText = `position:absolute;left:${left}px;top:${top}px;width:${side}px`;
    this.element.append(canvas);
    return canvas;
  }
}
