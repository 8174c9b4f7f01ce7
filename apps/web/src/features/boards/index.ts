export { openBoard, openBoardFor } from "./open";
export { WithBoard } from "./WithBoard";
