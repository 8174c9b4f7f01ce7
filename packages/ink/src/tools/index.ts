import { eraser } from "./eraser";
import { pen } from "./pen";
import type { Tool } from "./tool";

export const TOOLS = { pen, eraser } satisfies Record<string, Tool>;
export type ToolName = keyof typeof TOOLS;
