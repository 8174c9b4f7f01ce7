import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ask, askToRun, findDevCodex, inSequence, say, waitFor } from "@lapdesk/scripted-model";
import { describe, expect, onTestFinished, test } from "vitest";
import { createGate, until } from "./rig";
import { connectToCodex } from "./rig/codex-client";
import { rigForTest } from "./rig/vitest";

const asksToAppend = (request) =>
  inSequence(request, [askToRun("echo ran >> ran.txt", "To test")], [say("Done")]);
const textsOf = async (rig, sessionId) => (await rig.items(sessionId)).map(({ text }) => text);

describe("once", () => {
  test("a repeated action has one effect, also across a restart", async () => {
    const rig = await rigForTest();
    const input = { place: { workspaceId: "shop" }, message: { text: "Once" } };
    const [first, second] = await Promise.all(
      [1, 2].map(() => rig.call("session.start", input, "tap")),
    );
    expect(second).toEqual(first);
    await rig.untilStatus(first.sessionId, "completed");
    await rig.bridge.stop("SIGKILL");
    await rig.startBridge();
    expect(await rig.call("session.start", input, "tap")).toEqual(first);
    expect(
      (await rig.attempt("session.start", { ...input, message: { text: "Other" } }, "tap")).error
        .code,
    ).toBe("id_reused");
    expect(rig.requests).toHaveLength(1);
  });

  test("an action that arrives after it was settled as lost does not run", async () => {
    const rig = await rigForTest();
    expect((await rig.attempt("action.settle", { actionId: "late" })).error.code).toBe("not_done");
    const late = await rig.attempt(
      "session.start",
      { place: { workspaceId: "shop" }, message: { text: "Late" } },
      "late",
    );
    expect(late.error.code).toBe("not_done");
    expect(rig.requests).toEqual([]);
  });

  test("a steer that a stop cuts off is handed back, not resent", async () => {
    const rig = await rigForTest({ script: () => [waitFor(createGate().opened)] });
    const sessionId = await rig.start("Work");
    await until(() => rig.requests.length === 1);
    await rig.send(sessionId, "Also this");
    await rig.call("session.stop", { sessionId });
    expect((await rig.untilBlocker()).request).toMatchObject({
      type: "undelivered",
      text: "Also this",
      isCertain: true,
    });
    expect(rig.requests).toHaveLength(1);
  });
});

describe("kill -9 of the bridge", () => {
  test("mid-turn loses and doubles nothing", async () => {
    const gate = createGate();
    const rig = await rigForTest({
      script: () => [say("Before"), waitFor(gate.opened), say("After")],
    });
    const sessionId = await rig.start("Work");
    await expect.poll(() => textsOf(rig, sessionId)).toContain("Before");
    await rig.bridge.stop("SIGKILL");
    await rig.startBridge();
    await rig.untilAgent("ready");
    expect((await rig.session(sessionId)).status).toBe("working");
    gate.open();
    await rig.untilStatus(sessionId, "completed");
    expect(await textsOf(rig, sessionId)).toEqual(["Work", "Before", "After"]);
    expect(rig.requests).toHaveLength(1);
  });

  test("leaves a waiting approval answerable, once", async () => {
    const rig = await rigForTest({ script: asksToAppend });
    const sessionId = await rig.start("Work");
    const blocker = await rig.untilBlocker();
    await rig.bridge.stop("SIGKILL");
    await rig.startBridge();
    expect(await rig.blockers()).toEqual([blocker]);
    const approve = () =>
      rig.attempt("blocker.answer", { blockerId: blocker.id, answer: { type: "approve" } });
    const outcomes = await Promise.all([approve(), approve()]);
    expect(
      outcomes.map(({ error }) => error?.code ?? "done").toSorted((a, b) => a.localeCompare(b)),
    ).toEqual(["already_settled", "done"]);
    await rig.untilStatus(sessionId, "completed");
    expect(readFileSync(join(rig.folder, "ran.txt"), "utf8")).toBe("ran\n");
  });

  test("misses no question that was asked meanwhile", async () => {
    const gate = createGate();
    const chatter = Array.from({ length: 15 }, (_, index) => say(`Note ${index}`));
    const script = (request) =>
      inSequence(
        request,
        [waitFor(gate.opened), ask(request, { question: "Which?", options: ["A"] })],
        chatter,
      );
    const rig = await rigForTest({ toolStyle: "code", script });
    const threadId = await rig.start("Work");
    await until(() => rig.requests[0]);
    await rig.bridge.stop("SIGKILL");
    gate.open();
    const codex = await connectToCodex(rig);
    await until(
      async () => (await codex.call("thread/read", { threadId })).thread.status.type !== "active",
    );
    await rig.startBridge();
    expect((await rig.untilBlocker()).request.fields[0].label).toBe("Which?");
  });

  test("during a send is settled from the transcript", async () => {
    const rig = await rigForTest();
    const sessionId = await rig.finish("First");
    for (const delay of [0, 4, 10, 25, 60]) {
      const text = `After ${delay} ms`;
      const sending = rig
        .attempt("session.send", { sessionId, message: { text } }, `send-${delay}`)
        .catch(() => {});
      await sleep(delay);
      await rig.bridge.stop("SIGKILL");
      await sending;
      await rig.startBridge();
      const outcome = await rig.attempt("action.settle", { actionId: `send-${delay}` });
      if (outcome.ok) await expect.poll(() => textsOf(rig, sessionId)).toContain(`Heard: ${text}`);
      else expect(outcome.error.code).toBe("not_done");
      await rig.untilStatus(sessionId, "completed");
      expect(rig.requests.filter(({ prompt }) => prompt === text)).toHaveLength(outcome.ok ? 1 : 0);
    }
  });
});

describe("Codex", () => {
  test("missing is said plainly, and found once it is installed", async () => {
    const folder = mkdtempSync(join(tmpdir(), "lapdesk-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const rig = await rigForTest({ ready: false, env: { LAPDESK_CODEX: join(folder, "codex") } });
    expect((await rig.untilAgent("missing")).problem).toContain("not a program");
    await expect(rig.start("Hi")).rejects.toMatchObject({ code: "agent_unavailable" });
    symlinkSync(findDevCodex(), join(folder, "codex"));
    await rig.untilAgent("ready");
    await rig.finish("Hi");
  });

  test("signed out is said plainly, and signing in is noticed", async () => {
    const rig = await rigForTest({ ready: false, requireSignIn: true });
    expect((await rig.untilAgent("signed_out")).problem).toContain("codex login");
    await expect(rig.start("Hi")).rejects.toThrow("signed out");
    execFileSync(findDevCodex(), ["login", "--with-api-key"], {
      env: rig.env,
      input: "made-up-key",
      stdio: "pipe",
    });
    await rig.untilAgent("ready");
    await rig.finish("Hi");
  });

  test("crashing closes its approval, and it is started again", async () => {
    const rig = await rigForTest({ script: asksToAppend });
    const sessionId = await rig.start("Work");
    const { id: blockerId } = await rig.untilBlocker();
    await rig.sandbox.endCodexServer("SIGKILL");
    expect((await rig.untilAgent("down")).problem).toBe(
      "Codex stopped. Lapdesk is starting it again.",
    );
    expect(await rig.blockers()).toEqual([]);
    await rig.untilAgent("ready");
    expect(
      (await rig.attempt("blocker.answer", { blockerId, answer: { type: "approve" } })).error.code,
    ).toBe("already_settled");
    rig.script = () => [say("Back")];
    await rig.send(sessionId, "Again");
    await rig.untilStatus(sessionId, "completed");
    expect(existsSync(join(rig.folder, "ran.txt"))).toBe(false);
  });
});
