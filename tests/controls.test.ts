import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MAX_OPENED_FILE_BYTES } from "@lapdesk/protocol";
import { say, waitFor } from "@lapdesk/scripted-model";
import { expect, test } from "vitest";
import { createGate, until } from "./rig";
import { connectToCodex } from "./rig/codex-client";
import { rigForTest } from "./rig/vitest";

const prompts = (rig) => rig.requests.map(({ prompt }) => prompt);
const enqueue = async (rig, sessionId, text) =>
  (await rig.call("queue.add", { sessionId, message: { text } })).messageId;

test("the queue drains in order with no device, one turn each, across a kill", async () => {
  const gate = createGate();
  const rig = await rigForTest({ script: () => [waitFor(gate.opened), say("Done")] });
  const sessionId = await rig.start("First");
  await rig.untilStatus(sessionId, "working");
  const ids = [];
  for (const text of ["A", "B", "C"]) ids.push(await enqueue(rig, sessionId, text));
  await rig.call("queue.move", { messageId: ids[2], beforeId: ids[0] });
  await until(() => rig.requests[0]);
  await rig.bridge.stop("SIGKILL");
  gate.open();
  await rig.startBridge();
  await until(() => rig.requests[1]);
  await rig.bridge.stop("SIGKILL");
  await rig.startBridge();
  await expect.poll(() => prompts(rig)).toEqual(["First", "C", "A", "B"]);
  await rig.untilStatus(sessionId, "completed");
  expect((await rig.items(sessionId)).map(({ text }) => text).join()).toBe(
    "First,Done,C,Done,A,Done,B,Done",
  );
  expect((await rig.attempt("queue.edit", { messageId: ids[0], text: "Late" })).error.code).toBe(
    "already_settled",
  );
});

test("a stop pauses the queue through other turns, and a session's end hands it back", async () => {
  const rig = await rigForTest({
    script: ({ prompt }) => [prompt === "First" ? waitFor(createGate().opened) : say("Done")],
  });
  const sessionId = await rig.start("First");
  await until(() => rig.requests[0]);
  await enqueue(rig, sessionId, "Held");
  await rig.call("session.stop", { sessionId });
  await rig.call("session.compact", { sessionId });
  await rig.untilStatus(sessionId, "completed");
  await (await connectToCodex(rig)).call("thread/archive", { threadId: sessionId });
  expect((await rig.untilBlocker()).request).toMatchObject({ type: "undelivered", text: "Held" });
  expect(prompts(rig)).not.toContain("Held");
});

test("a combination that the catalog does not list is refused", async () => {
  const rig = await rigForTest();
  const sessionId = await rig.finish("Hello");
  await expect(
    rig.call("session.configure", { sessionId, settings: { model: "gpt-0" } }),
  ).rejects.toThrow("does not list the model “gpt-0”");
  await expect(
    rig.call("session.configure", { sessionId, settings: { effort: "ultra" } }),
  ).rejects.toThrow("GPT-5.5 has no “ultra” reasoning");
  const start = (settings) =>
    rig.call("session.start", {
      place: { workspaceId: "shop" },
      message: { text: "New" },
      settings,
    });
  await expect(start({ effort: "heroic" })).rejects.toMatchObject({ code: "bad_input" });
  await start({ model: "gpt-6.3-astra", effort: "ultra", fast: true });
  expect((await until(() => rig.requests[1])).body).toMatchObject({
    model: "gpt-6.3-astra",
    service_tier: "priority",
  });
});

test("a file is read only from inside the session's folder", async () => {
  const rig = await rigForTest();
  const sessionId = await rig.finish("Hello");
  const read = (path) => rig.attempt("file.read", { sessionId, path });
  mkdirSync(`${rig.folder}-twin`);
  writeFileSync(`${rig.folder}-twin/secret`, "outside");
  symlinkSync(`${rig.folder}-twin`, join(rig.folder, "out"));
  symlinkSync("README.md", join(rig.folder, "in.md"));
  execFileSync("mkfifo", [join(rig.folder, "pipe")]);
  for (const path of [
    "../corner-bakery-twin/secret",
    `${rig.folder}-twin/secret`,
    "out/secret",
    "pipe",
    "src",
    "missing",
  ])
    expect((await read(path)).error?.code).toBe("not_found");
  expect((await read("in.md")).value).toMatchObject({
    path: "README.md",
    mediaType: "text/markdown",
  });
  expect((await read(join(rig.folder, "index.html"))).value.mediaType).toBe("text/plain");
  writeFileSync(join(rig.folder, "big"), Buffer.alloc(MAX_OPENED_FILE_BYTES + 1));
  expect((await read("big")).error.code).toBe("too_large");
});

test("usage is read from a signed-in account, and a failed refresh keeps the reading", async () => {
  const rig = await rigForTest({ ready: false, requireSignIn: true });
  await rig.untilAgent("signed_out");
  const limit = {
    used_percent: 40,
    limit_window_seconds: 18_000,
    reset_after_seconds: 60,
    reset_at: 2_000_000_000,
  };
  rig.backend["/backend-api/wham/accounts/check"] = {
    accounts: [
      {
        id: "made-up",
        workspace_backend_origin: "NO_CONSTRAINT",
        account_routing_override: "NO_CONSTRAINT",
      },
    ],
  };
  rig.backend["/backend-api/wham/usage"] = {
    plan_type: "plus",
    rate_limit: { allowed: true, limit_reached: false, primary_window: limit },
  };
  const claims = {
    email: "demo@example.invalid",
    "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "made-up" },
  };
  const accessToken = [{ alg: "none" }, claims, "unsigned"]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  await (
    await connectToCodex(rig)
  ).call("account/login/start", {
    type: "chatgptAuthTokens",
    accessToken,
    chatgptAccountId: "made-up",
  });
  const windows = [{ minutes: 300, usedPercent: 40, resetsAt: 2_000_000_000_000 }];
  expect((await rig.call("usage.refresh")).usage).toMatchObject([{ windows, problem: null }]);
  rig.backend = {};
  expect((await rig.call("usage.refresh")).usage).toMatchObject([
    { windows, problem: expect.any(String) },
  ]);
});
