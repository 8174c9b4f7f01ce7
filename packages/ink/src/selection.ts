import { visibleBox } from "./model/camera";
import { type BoardElement, boundsOf, type Move, movePoint } from "./model/elements";
import { type Box, boxAround, grow } from "./model/geometry";
import type { LiveLayer } from "./render/live-layer";
import type { Painter } from "./render/painter";
import type { SettledLayer, Viewpoint } from "./render/settled-layer";

const PADDING_PIXELS = 6;

export interface SelectionParts {
  painter: Painter;
  settled: SettledLayer;
  live: LiveLayer;
  viewpoint(): Viewpoint;
}

function moveBox({ minX, minY, maxX, maxY }: Box, move: Move): Box {
  return boxAround([movePoint({ x: minX, y: minY }, move), movePoint({ x: maxX, y: maxY }, move)]);
}

/** The chosen elements. While dragged they are one picture, so any number move as quickly as one. */
export class Picked {
  elements: BoardElement[] = [];
  box: Box | null = null;

  constructor(private readonly parts: SelectionParts) {}

  set(elements: BoardElement[]): void {
    this.elements = elements;
    const corners = elements.map(boundsOf).flatMap(({ minX, minY, maxX, maxY }) => [
      { x: minX, y: minY },
      { x: maxX, y: maxY },
    ]);
    this.box =
      elements.length > 0
        ? grow(boxAround(corners), PADDING_PIXELS / this.parts.viewpoint().camera.zoom)
        : null;
    this.parts.live.show({ selection: this.box });
  }

  lift(): { carry(move: Move): void; putDown(): void } {
    const { painter, settled, live } = this.parts;
    const { camera, size, paper } = this.parts.viewpoint();
    const [elements, box, view] = [this.elements, this.box as Box, visibleBox(camera, size)];
    const frame = {
      ...camera,
      paper,
      scale: camera.zoom * devicePixelRatio,
      width: live.element.width,
      height: live.element.height,
    };
    const picture = painter.studio.lift(
      elements.map(({ id }) => id),
      frame,
    );
    settled.repaintUnder(elements);
    let isDown = false;
    return {
      carry: (move) =>
        void picture.then(
          (bitmap) =>
            isDown ||
            live.show({
              lifted: { bitmap, box: moveBox(view, move) },
              selection: moveBox(box, move),
            }),
        ),
      putDown: () => {
        isDown = true;
        void painter.studio.putDown();
        settled.repaintUnder([...elements, ...this.elements]);
        // The picture stays until the tiles have the elements again.
        void Promise.all([picture, settled.painted()]).then(([bitmap]) => {
          live.show({ lifted: null, selection: this.box });
          bitmap.close();
        });
      },
    };
  }
}
