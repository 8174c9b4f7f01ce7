import type { BoardElement } from "../model/elements";
import type { Box, Point } from "../model/geometry";
import { paint } from "./paint";
import type { Viewpoint } from "./settled-layer";

const ACCENT = "#2f7cf0";
const HANDLE_PIXELS = 8;

/** What is shown above the settled ink. */
export interface Overlay {
  /** What is being drawn. */
  elements: BoardElement[];
  lasso: Point[];
  selection: Box | null;
  /** The selection's picture while it is dragged, and where that goes. */
  lifted: { bitmap: ImageBitmap; box: Box } | null;
  /** The part that is to be attached. */
  area: Box | null;
}

/** Holds only what is under the pen, so a move costs the same on any board. */
export class LiveLayer {
  readonly element: HTMLCanvasElement = document.createElement("canvas");
  private readonly brush = this.element.getContext("2d") as CanvasRenderingContext2D;
  private overlay: Overlay = { elements: [], lasso: [], selection: null, lifted: null, area: null };
  private isBlank = true;

  constructor(private viewpoint: Viewpoint) {
    this.element.style.cssText = "position:absolute;inset:0;width:100%;height:100%";
  }

  look(viewpoint: Viewpoint): void {
    this.viewpoint = viewpoint;
    const [width, height] = [
      Math.round(viewpoint.size.width * devicePixelRatio),
      Math.round(viewpoint.size.height * devicePixelRatio),
    ];
    if (width !== this.element.width || height !== this.element.height)
      Object.assign(this.element, { width, height });
    this.show({});
  }

  show(change: Partial<Overlay>): void {
    const { elements, lasso, selection, lifted, area } = (this.overlay = {
      ...this.overlay,
      ...change,
    });
    const {
      brush,
      viewpoint: { camera, paper },
    } = this;
    brush.resetTransform();
    if (!this.isBlank) brush.clearRect(0, 0, this.element.width, this.element.height);
    this.isBlank = elements.length + lasso.length === 0 && !selection && !lifted && !area;
    // Even an empty canvas is work for the compositor at each frame.
    this.element.hidden = this.isBlank;
    if (this.isBlank) return;

    brush.scale(devicePixelRatio, devicePixelRatio);
    if (lifted) brush.drawImage(lifted.bitmap, ...this.toRectangle(lifted.box));
    if (area) this.dimAround(area);
    if (selection || lasso.length > 0) this.outline(lasso, selection);
    for (const element of elements)
      paint(brush, element, { ...camera, scale: camera.zoom * devicePixelRatio, paper });
  }

  private toRectangle({ minX, minY, maxX, maxY }: Box): [number, number, number, number] {
    const { x, y, zoom } = this.viewpoint.camera;
    return [(minX - x) * zoom, (minY - y) * zoom, (maxX - minX) * zoom, (maxY - minY) * zoom];
  }

  private dimAround(area: Box): void {
    const {
      brush,
      viewpoint: { size },
    } = this;
    brush.beginPath();
    brush.rect(0, 0, size.width, size.height);
    brush.rect(...this.toRectangle(area));
    brush.fillStyle = "rgb(110 110 120 / 40%)";
    brush.fill("evenodd");
  }

  private outline(lasso: Point[], selection: Box | null): void {
    const {
      brush,
      viewpoint: { camera },
    } = this;
    brush.save();
    Object.assign(brush, { strokeStyle: ACCENT, fillStyle: ACCENT, lineWidth: 1.5 });
    brush.setLineDash([6, 5]);
    brush.beginPath();
    for (const { x, y } of lasso)
      brush.lineTo((x - camera.x) * camera.zoom, (y - camera.y) * camera.zoom);
    brush.stroke();
    if (selection) {
      const [left, top, width, height] = this.toRectangle(selection);
      brush.strokeRect(left, top, width, height);
      brush.beginPath();
      brush.arc(left + width, top + height, HANDLE_PIXELS, 0, 2 * Math.PI);
      brush.fill();
    }
    brush.restore();
  }
}
