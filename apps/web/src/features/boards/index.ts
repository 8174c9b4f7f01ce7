import type * as Loaded from "./loaded";

export { openBoard, openBoardFor } from "./address";
export { WithBoard } from "./WithBoard";

/** Everything else about boards needs the editor, which loads on first use. */
export const loadBoards = (): Promise<typeof Loaded> => import("./loaded");
