import { commands } from "@lapdesk/protocol";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../tests/rig/random";
import { decide } from "./index";

test("only the owner is allowed, and only on a surface that offers the command", () => {
  const question = fc.record({
    caller: fc.record({
      role: fc.constantFrom("owner", "planner", "reviewer", "agent", "webhook"),
      deviceId: fc.constant(null),
    }),
    surface: fc.constantFrom("socket", "rest", "cli"),
    command: fc.constantFrom(...Object.values(commands)),
  });
  fc.assert(
    fc.property(question, (asked) => {
      const { verdict, reason } = decide(asked);
      expect(verdict === "allow").toBe(
        asked.caller.role === "owner" && asked.command.surfaces.includes(asked.surface),
      );
      expect(reason).toMatch(/^[A-Z].+\.$/);
    }),
    { seed: SEED, numRuns: 500 },
  );
});
