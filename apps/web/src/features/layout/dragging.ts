import type { SessionId } from "@lapdesk/protocol";

const EDGE_PIXELS = 70;
const SCROLL_PIXELS_PER_FRAME = 12;

export interface Drop {
  groupId: string | null;
  /** The card that it was dropped beside, and on which side. */
  beside: { id: SessionId; isAfter: boolean } | null;
}

interface Position {
  clientX: number;
  clientY: number;
}

/** One card in the air. Places to drop it are marked `data-group`, and their cards `data-pinned`. */
export class Drag {
  private readonly ghost: HTMLElement;
  private marked: HTMLElement | null = null;
  private drop: Drop | null = null;
  private frame = 0;
  private at: Position;

  constructor(
    private readonly card: HTMLElement,
    private readonly scroller: HTMLElement,
    private readonly start: Position,
  ) {
    const { left, top, width } = card.getBoundingClientRect();
    this.at = start;
    this.ghost = card.cloneNode(true) as HTMLElement;
    this.ghost.inert = true;
    this.ghost.classList.add("card-ghost");
    Object.assign(this.ghost.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
    document.body.append(this.ghost);
    card.dataset.lifted = "";
    this.scrollNearEdges();
  }

  moveTo({ clientX, clientY }: Position): void {
    this.at = { clientX, clientY };
    this.ghost.style.translate = `${clientX - this.start.clientX}px ${clientY - this.start.clientY}px`;
    const under = document.elementFromPoint(clientX, clientY);
    const place = under?.closest<HTMLElement>("[data-group]");
    const other = under?.closest<HTMLElement>("[data-pinned]");
    delete this.marked?.dataset.drop;
    this.marked =
      place && other?.dataset.pinned !== this.card.dataset.pinned ? (other ?? place) : null;
    this.drop = null;
    if (!place || !this.marked) return;
    const box = this.marked.getBoundingClientRect();
    const isColumn = box.width > 0.6 * place.clientWidth;
    const isAfter = isColumn
      ? clientY > box.top + box.height / 2
      : clientX > box.left + box.width / 2;
    const sides = isColumn ? ["above", "below"] : ["left", "right"];
    this.marked.dataset.drop = other ? sides[Number(isAfter)] : "inside";
    this.drop = {
      groupId: place.dataset.group || null,
      beside: other ? { id: other.dataset.pinned as SessionId, isAfter } : null,
    };
  }

  end(): Drop | null {
    cancelAnimationFrame(this.frame);
    this.ghost.remove();
    delete this.marked?.dataset.drop;
    delete this.card.dataset.lifted;
    return this.drop;
  }

  private scrollNearEdges(): void {
    this.frame = requestAnimationFrame(() => this.scrollNearEdges());
    const { top, bottom } = this.scroller.getBoundingClientRect();
    const direction =
      Number(this.at.clientY > bottom - EDGE_PIXELS) - Number(this.at.clientY < top + EDGE_PIXELS);
    if (direction === 0 || this.at === this.start) return;
    this.scroller.scrollTop += direction * SCROLL_PIXELS_PER_FRAME;
    this.moveTo(this.at);
  }
}
