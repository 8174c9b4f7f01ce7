import { block, connect } from "./diagram";
import { eraser } from "./eraser";
import { highlighter, pen } from "./pen";
import { select } from "./select";
import { area, redact, shapeTool } from "./shapes";
import { text } from "./text";
import type { Tool } from "./tool";

export const TOOLS = {
  pen,
  highlighter,
  eraser,
  select,
  arrow: shapeTool("arrow"),
  line: shapeTool("line"),
  rectangle: shapeTool("rectangle"),
  ellipse: shapeTool("ellipse"),
  text,
  redact,
  area,
  block,
  connect,
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof TOOLS;
