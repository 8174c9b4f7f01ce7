import type { Camera } from "../model/camera";
import { type BoardElement, boundsOf } from "../model/elements";
import type { Size } from "../model/geometry";
import type { Paper } from "../model/palette";
import type { Painter } from "./painter";
import { TileLevel } from "./tile-level";

/** While zooming, tiles stretch. They are repainted at rest, or once stretched this far. */
const ZOOM_REST_MS = 120;
const MAX_STRETCH = 2;

export interface Viewpoint {
  camera: Camera;
  size: Size;
  paper: Paper;
}

/** Shows finished elements from tiles that the worker paints, one at a time and nearest need first. */
export class SettledLayer {
  readonly element: HTMLElement = document.createElement("div");
  private front: TileLevel;
  /** Earlier levels show through until the front one covers the view. */
  private behind: TileLevel[] = [];
  private painting: Promise<void> | null = null;
  private restTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly painter: Painter,
    private viewpoint: Viewpoint,
  ) {
    this.front = new TileLevel(viewpoint.camera, viewpoint.paper);
    this.element.append(this.front.element);
  }

  look(viewpoint: Viewpoint): void {
    this.viewpoint = viewpoint;
    const { camera, paper } = viewpoint;
    const stretch = Math.max(camera.zoom / this.front.zoom, this.front.zoom / camera.zoom);
    clearTimeout(this.restTimer);
    if (stretch > MAX_STRETCH || paper !== this.front.paper) this.startLevel();
    else if (stretch !== 1) this.restTimer = setTimeout(() => this.startLevel(), ZOOM_REST_MS);
    for (const level of [...this.behind, this.front]) level.place(camera);
    void this.painted();
  }

  drawOnTop(element: BoardElement): void {
    const bounds = boundsOf(element);
    for (const level of [...this.behind, this.front]) level.drawOnTop(element, bounds);
    void this.painted();
  }

  repaintUnder(elements: BoardElement[]): void {
    this.front.invalidate(elements.map(boundsOf));
    void this.painted();
  }

  private startLevel(): void {
    const { camera, paper } = this.viewpoint;
    // The oldest is the last that was whole. Those between are partial, and only the newest is worth keeping.
    for (const level of this.behind.splice(1)) level.element.remove();
    this.behind.push(this.front);
    this.front = new TileLevel(camera, paper);
    this.element.append(this.front.element);
    void this.painted();
  }

  /** Resolves when no tile is out of date. */
  painted(): Promise<void> {
    return (this.painting ??= this.paintStaleTiles());
  }

  private async paintStaleTiles(): Promise<void> {
    try {
      while (await this.paintNextTile());
    } finally {
      this.painting = null;
    }
  }

  private async paintNextTile(): Promise<boolean> {
    const {
      front,
      viewpoint: { camera, size },
    } = this;
    front.dropDistantTiles(camera, size);
    const inView = front.findStale(camera, size, 0);
    if (!inView) for (const level of this.behind.splice(0)) level.element.remove();
    const tile = inView ?? front.findStale(camera, size, 0.5);
    if (!tile) return false;
    tile.isCurrent = true;
    tile.drawnSince = [];
    const bitmap = await this.painter.studio.tile(tile.frame);
    front.show(tile, bitmap);

    return true;
  }
}
