import { commands } from "@lapdesk/protocol";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../tests/rig/random";
import { decide } from "./index";

test("an agent may only present in its own session, and nobody may use a surface that is not offered", () => {
  const question = fc.record({
    caller: fc.record({
      role: fc.constantFrom("owner", "planner", "reviewer", "agent", "webhook"),
      deviceId: fc.constant(null),
      sessionId: fc.constant("own"),
    }),
    sessionId: fc.constantFrom("own", "other", undefined),
    surface: fc.constantFrom("socket", "rest", "cli", "tool"),
    command: fc.constantFrom(...Object.values(commands)),
  });
  fc.assert(
    fc.property(question, (asked) => {
      const { verdict, reason } = decide(asked);
      const isPresenting =
        asked.caller.role === "agent" &&
        asked.command.capability === "present" &&
        asked.sessionId === "own";
      expect(verdict === "allow").toBe(
        (asked.caller.role === "owner" || isPresenting) &&
          asked.command.surfaces.includes(asked.surface),
      );
      expect(reason).toMatch(/^[A-Z].+\.$/);
    }),
    { seed: SEED, numRuns: 3000 },
  );
});
