import type { Block, Link, Shape } from "../model/elements";
import type { Point, Size } from "../model/geometry";
import { COLOURS, type Paper, PAPER_COLOURS } from "../model/palette";
import type { Brush } from "./paint";
import { measureLines, paintLines, wrap } from "./text";

export const BLOCK_TEXT_SIZE = 17;

const LINK_TEXT_SIZE = 14;
const LINK_LABEL_WIDTH = 150;
const BLOCK_PADDING = 10;
const HEAD_ANGLE = 0.45;

function traceHead(brush: Brush, tip: Point, angle: number, length: number): void {
  for (const side of [angle - HEAD_ANGLE, angle + HEAD_ANGLE]) {
    brush.moveTo(tip.x, tip.y);
    brush.lineTo(tip.x - length * Math.cos(side), tip.y - length * Math.sin(side));
  }
}

export function paintShape(brush: Brush, { type, spanX, spanY, width }: Shape): void {
  brush.beginPath();
  if (type === "rectangle") brush.rect(0, 0, spanX, spanY);
  else if (type === "ellipse")
    brush.ellipse(spanX / 2, spanY / 2, spanX / 2, spanY / 2, 0, 0, 2 * Math.PI);
  else {
    brush.moveTo(0, 0);
    brush.lineTo(spanX, spanY);
    if (type === "arrow")
      traceHead(
        brush,
        { x: spanX, y: spanY },
        Math.atan2(spanY, spanX),
        Math.min(6 * width, Math.hypot(spanX, spanY)),
      );
  }
  brush.lineWidth = width;
  brush.stroke();
}

/** Wraps the text, and shrinks it if it still does not fit. */
function paintCentred(
  brush: Brush,
  text: string,
  centre: Point,
  fullSize: number,
  room: Size,
  behind?: string,
): void {
  const lines = wrap(text, fullSize, room.width);
  const needed = measureLines(lines, fullSize);
  const shrink = Math.min(1, room.width / needed.width, room.height / needed.height);
  const [width, height] = [needed.width * shrink, needed.height * shrink];
  if (behind) {
    const ink = brush.fillStyle;
    brush.fillStyle = behind;
    brush.fillRect(centre.x - width / 2 - 3, centre.y - height / 2, width + 6, height);
    brush.fillStyle = ink;
  }
  paintLines(brush, lines, { x: centre.x, y: centre.y - height / 2 }, fullSize * shrink, "center");
}

export function paintBlock(brush: Brush, { spanX, spanY, shape, text }: Block, paper: Paper): void {
  const outline = new Path2D();
  outline.roundRect(0, 0, spanX, spanY, shape === "round" ? Math.min(spanX, spanY) / 2 : 10);
  const tint = brush.fillStyle;
  brush.fillStyle = PAPER_COLOURS[paper];
  brush.fill(outline);
  Object.assign(brush, { fillStyle: tint, globalAlpha: 0.1, lineWidth: 2 });
  brush.fill(outline);
  brush.globalAlpha = 1;
  brush.stroke(outline);
  brush.fillStyle = COLOURS.black[paper];
  const room = {
    width: Math.max(1, spanX - 2 * BLOCK_PADDING),
    height: Math.max(1, spanY - BLOCK_PADDING),
  };
  paintCentred(brush, text, { x: spanX / 2, y: spanY / 2 }, BLOCK_TEXT_SIZE, room);
}

export function paintLink(
  brush: Brush,
  { from, to, spanX, spanY, text }: Link,
  paper: Paper,
): void {
  const isLoop = from === to;
  brush.beginPath();
  brush.moveTo(0, 0);
  if (isLoop) brush.bezierCurveTo(40, 0, 40, spanY, 0, spanY);
  else brush.lineTo(spanX, spanY);
  traceHead(brush, { x: spanX, y: spanY }, isLoop ? Math.PI : Math.atan2(spanY, spanX), 11);
  brush.lineWidth = 1.75;
  brush.stroke();
  const room = { width: isLoop ? 70 : LINK_LABEL_WIDTH, height: 60 };
  if (text)
    paintCentred(
      brush,
      text,
      isLoop ? { x: 40, y: -14 } : { x: spanX / 2, y: spanY / 2 },
      LINK_TEXT_SIZE,
      room,
      PAPER_COLOURS[paper],
    );
}
