import type { BoardElement } from "./elements";

/** Every change to a board. A changed element is in both lists, before and after. */
export interface Edit {
  removed: BoardElement[];
  added: BoardElement[];
}

function reverse({ removed, added }: Edit): Edit {
  return { removed: added, added: removed };
}

export class History {
  private readonly done: Edit[] = [];
  private undone: Edit[] = [];

  get canUndo(): boolean {
    return this.done.length > 0;
  }

  get canRedo(): boolean {
    return this.undone.length > 0;
  }

  record(edit: Edit): void {
    this.done.push(edit);
    this.undone = [];
  }

  /** Returns the edit to apply. */
  undo(): Edit | undefined {
    const edit = this.done.pop();
    if (edit) this.undone.push(edit);
    return edit && reverse(edit);
  }

  redo(): Edit | undefined {
    const edit = this.undone.pop();
    if (edit) this.done.push(edit);
    return edit;
  }
}
