import { TICKET_LIFETIME_MS } from "@lapdesk/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { OneUseTokens } from "./one-use-tokens";

test("a token expires at the end of its lifetime", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const tickets = new OneUseTokens(TICKET_LIFETIME_MS);
  const [early, late] = [tickets.issue("early"), tickets.issue("late")];
  vi.advanceTimersByTime(29_999);
  expect(tickets.spend(early.token)).toBe("early");
  vi.advanceTimersByTime(1);
  expect(tickets.spend(late.token)).toBeUndefined();
});
