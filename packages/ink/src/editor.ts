import { frameAround } from "./export/frames";
import { Pointers } from "./input/pointers";
import { type Camera, fitCamera, moveCamera, toBoard } from "./model/camera";
import type { BoardElement } from "./model/elements";
import { type Edit, History } from "./model/history";
import { type Colour, type Paper, PAPER_COLOURS } from "./model/palette";
import { Scene } from "./model/scene";
import { LiveLayer } from "./render/live-layer";
import { Painter } from "./render/painter";
import { SettledLayer, type Viewpoint } from "./render/settled-layer";
import { type ToolName, TOOLS } from "./tools";
import type { Desk } from "./tools/tool";

export interface Settings {
  tool: ToolName;
  colour: Colour;
  /** In screen pixels. */
  width: number;
  paper: Paper;
  hasPencil: boolean;
}

export interface EditorState extends Settings {
  isEmpty: boolean;
  canUndo: boolean;
  canRedo: boolean;
}

export interface EditorOptions {
  elements: BoardElement[];
  settings: Settings;
  /** Hears every change as it happens, undo included. */
  onEdit(edit: Edit): void;
  onState(state: EditorState): void;
}

/** Joins a scene to its tools, layers and pointers, inside one positioned element. */
export class Editor {
  private readonly scene = new Scene();
  private readonly history = new History();
  private readonly painter = new Painter();
  private readonly closed = new AbortController();
  private readonly settled: SettledLayer;
  private readonly live: LiveLayer;
  private readonly pointers: Pointers;
  private settings: Settings;
  private viewpoint: Viewpoint;

  constructor(
    private readonly surface: HTMLElement,
    private readonly options: EditorOptions,
  ) {
    this.settings = options.settings;
    this.scene.change([], options.elements);
    this.painter.change([], options.elements);
    const size = { width: surface.clientWidth, height: surface.clientHeight };
    const camera = this.scene.isEmpty
      ? { x: 0, y: 0, zoom: 1 }
      : fitCamera(this.scene.bounds, size);
    this.viewpoint = { camera, size, paper: this.settings.paper };
    this.settled = new SettledLayer(this.painter, this.viewpoint);
    this.live = new LiveLayer(this.viewpoint);
    surface.replaceChildren(this.settled.element, this.live.element);

    this.pointers = new Pointers(
      surface,
      {
        hasPencil: () => this.settings.hasPencil,
        notePencil: () => this.settings.hasPencil || this.set({ hasPencil: true }),
        toBoard: (point) => toBoard(this.camera, point),
        begin: (start) => TOOLS[this.settings.tool](this.desk, start),
        end: () => this.live.show([]),
        moveCamera: (from, to, factor) =>
          this.look({ camera: moveCamera(this.camera, from, to, factor) }),
        tap: (fingers) => {
          if (fingers === 2) this.undo();
          if (fingers === 3) this.redo();
        },
      },
      this.closed.signal,
    );

    const resizes = new ResizeObserver(() =>
      this.look({ size: { width: surface.clientWidth, height: surface.clientHeight } }),
    );
    resizes.observe(surface);
    this.closed.signal.addEventListener("abort", () => resizes.disconnect());
    this.set({});
  }

  set(settings: Partial<Settings>): void {
    this.settings = { ...this.settings, ...settings };
    this.surface.style.background = PAPER_COLOURS[this.settings.paper];
    this.look({ paper: this.settings.paper });
    this.announce();
  }

  undo(): void {
    this.pointers.stop("finish");
    this.replay(this.history.undo());
  }

  redo(): void {
    this.pointers.stop("finish");
    this.replay(this.history.redo());
  }

  exportPicture(): Promise<Blob> {
    return this.painter.picture(frameAround(this.scene.bounds, this.settings.paper));
  }

  close(): void {
    this.pointers.stop("finish");
    this.closed.abort();
    this.painter.close();
  }

  private get camera(): Camera {
    return this.viewpoint.camera;
  }

  private get desk(): Desk {
    const pixel = 1 / this.camera.zoom;
    return {
      scene: this.scene,
      colour: this.settings.colour,
      width: this.settings.width * pixel,
      pixel,
      preview: (elements) => this.live.show(elements),
      apply: (edit) => this.apply(edit),
      record: (edit) => {
        this.history.record(edit);
        this.announce();
      },
    };
  }

  private look(change: Partial<Viewpoint>): void {
    this.viewpoint = { ...this.viewpoint, ...change };
    this.settled.look(this.viewpoint);
    this.live.look(this.viewpoint);
  }

  private replay(edit: Edit | undefined): void {
    if (edit) this.apply(edit);
    this.announce();
  }

  private apply(edit: Edit): void {
    this.options.onEdit(edit);
    const { removed, added } = edit;
    const [only] = added;
    const isNewInFront =
      only && added.length === 1 && removed.length === 0 && only.order > this.scene.topOrder;
    const removedIds = removed.map(({ id }) => id);
    this.scene.change(removedIds, added);
    this.painter.change(removedIds, added);
    if (isNewInFront) this.settled.drawOnTop(only);
    else this.settled.repaintUnder([...removed, ...added]);
  }

  private announce(): void {
    const { canUndo, canRedo } = this.history;
    this.options.onState({ ...this.settings, isEmpty: this.scene.isEmpty, canUndo, canRedo });
  }
}
