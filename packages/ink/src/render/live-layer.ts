import type { BoardElement } from "../model/elements";
import { paint } from "./paint";
import type { Viewpoint } from "./settled-layer";

/** Holds only what is under the pen, so a move costs the same on any board. */
export class LiveLayer {
  readonly element: HTMLCanvasElement = document.createElement("canvas");
  private readonly brush = this.element.getContext("2d") as CanvasRenderingContext2D;
  private shown: BoardElement[] = [];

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
    if (this.shown.length > 0) this.show(this.shown);
  }

  show(elements: BoardElement[]): void {
    this.shown = elements;
    const { camera, paper } = this.viewpoint;
    this.brush.resetTransform();
    this.brush.clearRect(0, 0, this.element.width, this.element.height);
    for (const element of elements)
      paint(this.brush, element, { ...camera, scale: camera.zoom * devicePixelRatio, paper });
  }
}
