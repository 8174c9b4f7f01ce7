export { Editor, type EditorOptions, type EditorState } from "./editor";
export type { BoardElement, Stroke } from "./model/elements";
export type { Edit } from "./model/history";
export { type Colour, COLOURS, type Paper } from "./model/palette";
export type { ToolName } from "./tools";
