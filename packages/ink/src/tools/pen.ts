import type { Stroke } from "../model/elements";
import { commit, type Desk, type Gesture, placeAt, type Sample } from "./tool";

export function pen(desk: Desk, start: Sample): Gesture {
  const base = {
    ...placeAt(desk, start),
    type: "stroke" as const,
    colour: desk.colour,
    width: desk.width,
  };
  const toNumbers = (samples: Sample[]): number[] =>
    samples.flatMap(({ x, y, pressure }) => [x - start.x, y - start.y, pressure]);
  const numbers = toNumbers([start]);
  const strokeWith = (predicted: Sample[]): Stroke => ({
    ...base,
    points: new Float32Array(numbers.concat(toNumbers(predicted))),
  });

  desk.preview([strokeWith([])]);
  return {
    move(samples, predicted) {
      numbers.push(...toNumbers(samples));
      desk.preview([strokeWith(predicted)]);
    },
    finish: () => commit(desk, { removed: [], added: [strokeWith([])] }),
    abandon() {},
  };
}
