import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../../../tests/rig/random";
import { countChangedLines, parseDiff } from "./diff";
import { applyTranscriptEvent, joinNewestPage } from "./merge";

const agentItem = (id, text, state = "done") => ({ id, type: "agent", state, text });

test("dropped and repeated deltas never corrupt a message", () => {
  const deltas = fc.array(fc.tuple(fc.string({ minLength: 1 }), fc.constantFrom(0, 1, 1, 1, 2)));
  fc.assert(
    fc.property(deltas, (pieces) => {
      let items = [agentItem("m", "", "running")];
      let whole = "";
      for (const [text, deliveries] of pieces) {
        for (let count = 0; count < deliveries; count++)
          items = applyTranscriptEvent(items, {
            type: "delta",
            itemId: "m",
            offset: whole.length,
            text,
          });
        whole += text;
      }
      expect(whole.startsWith(items[0].text)).toBe(true);
      expect(items[0].text === whole).toBe(pieces.every(([, deliveries]) => deliveries > 0));
    }),
    { seed: SEED },
  );
});

test("a newest page joins what is known only where that leaves no gap", () => {
  const range = (from, to) =>
    Array.from({ length: to - from }, (_, index) => agentItem(`${from + index}`, ""));
  fc.assert(
    fc.property(fc.nat(20), fc.nat(20), fc.integer({ min: 1, max: 10 }), (known, added, size) => {
      const start = Math.max(0, known + added - size);
      const joined = joinNewestPage(
        { items: range(0, known), olderCursor: null },
        { items: range(start, known + added), olderCursor: start > 0 ? "older" : null },
      );
      expect(joined).toEqual(
        start === 0 || start < known ? { items: range(0, known + added), olderCursor: null } : null,
      );
    }),
    { seed: SEED },
  );
});

test("a parsed diff keeps every line, and its counts agree", () => {
  const diffLine = fc
    .tuple(fc.constantFrom("+", "-", " ", "@@ -3 +7 @@", "\\"), fc.string())
    .map((parts) => parts.join(""));
  const marks = { added: "+", removed: "-", context: " ", hunk: "" };
  fc.assert(
    fc.property(fc.array(diffLine), (lines) => {
      const diff = lines.join("\n");
      const parsed = parseDiff(diff);
      expect(parsed.map(({ kind, text }) => marks[kind] + text)).toEqual(lines);
      const count = (wanted) => parsed.filter(({ kind }) => kind === wanted).length;
      expect(countChangedLines([{ diff }])).toEqual({
        added: count("added"),
        removed: count("removed"),
      });
    }),
    { seed: SEED },
  );
});
