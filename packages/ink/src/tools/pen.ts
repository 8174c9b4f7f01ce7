import type { Stroke } from "../model/elements";
import { commit, type Desk, type Gesture, placeAt, type Sample } from "./tool";

const HIGHLIGHT_WIDTHS = 6;

function drawStroke(
  desk: Desk,
  start: Sample,
  look: Pick<Stroke, "type" | "colour" | "width">,
): Gesture {
  const base = { ...placeAt(desk, start), ...look };
  const toNumbers = (samples: Sample[]): number[] =>
    samples.flatMap(({ x, y, pressure }) => [x - start.x, y - start.y, pressure]);
  const numbers = toNumbers([start]);
  const strokeWith = (predicted: Sample[]): Stroke => ({
    ...base,
    points: new Float32Array(numbers.concat(toNumbers(predicted))),
  });
  desk.preview({ elements: [strokeWith([])] });
  return {
    move(samples, predicted) {
      numbers.push(...toNumbers(samples));
      desk.preview({ elements: [strokeWith(predicted)] });
    },
    finish: () => commit(desk, { removed: [], added: [strokeWith([])] }),
    abandon() {},
  };
}

export function pen(desk: Desk, start: Sample): Gesture {
  return drawStroke(desk, start, { type: "stroke", colour: desk.colour, width: desk.width });
}

export function highlighter(desk: Desk, start: Sample): Gesture {
  const colour = desk.colour === "black" ? "yellow" : desk.colour;
  return drawStroke(desk, start, {
    type: "highlight",
    colour,
    width: desk.width * HIGHLIGHT_WIDTHS,
  });
}
