import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../../tests/rig/random";
import { boundsOf, isStroke, traceOf } from "../model/elements";
import { contains } from "../model/geometry";
import { dropRedacted } from "./redaction";

test("no point under a redaction survives, and every other does", () => {
  const coordinate = fc.integer({ min: 0, max: 100 });
  const corners = fc.array(fc.tuple(coordinate, coordinate), { minLength: 1 });
  fc.assert(
    fc.property(corners, coordinate, coordinate, (points, x, y) => {
      const stroke = {
        type: "stroke",
        id: "s",
        order: 1,
        x: 0,
        y: 0,
        width: 3,
        points: new Float32Array(points.flatMap((point) => [...point, 0.5])),
      };
      const cover = { type: "redaction", id: "r", order: 0, x, y, spanX: 30, spanY: 30 };
      const left = dropRedacted([stroke, cover]).filter(isStroke).flatMap(traceOf);
      expect(left).toEqual(traceOf(stroke).filter((point) => !contains(boundsOf(cover), point)));
    }),
    { seed: SEED },
  );
});
