import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addFile, askToRun, callMcpTool, callTool, inSequence, say } from "@lapdesk/scripted-model";
import { SIZES } from "../../../tests/rig/chromium";
import { button, expect, openSession, test, transcript } from "./fixtures";

const mcpServer = join(import.meta.dirname, "../../../tests/rig/mcp-server.js");
test.use({
  rigOptions: {
    extraConfig: `[mcp_servers.deploy]\ncommand = "node"\nargs = [${JSON.stringify(mcpServer)}]`,
  },
});

const doing =
  (...steps) =>
  (request) =>
    request.followsDecline ? [say("Noted.")] : inSequence(request, steps, [say("Done.")]);
const asking = (page, name) => page.getByRole("group", { name });

test("a patch is shown whole, and declining sends the note", async ({ app, rig }) => {
  const outside = join(rig.env.HOME, "outside.txt");
  writeFileSync(outside, "mine");
  rig.script = doing(addFile(outside, "first line\nhidden\u202Etext"));
  await openSession(app, rig, await rig.start("Write outside"));
  await expect(asking(app, "Make these changes?")).toContainText(
    /outside.txt.*first line.*hidden‹U\+202E›text.*Overwrite/,
  );
  await button(app, "Add a note").tap();
  await app.getByRole("textbox", { name: "Note" }).fill("Keep it in the repository");
  await button(app, "Decline").tap();
  await expect(transcript(app)).toContainText("Noted.");
  expect(rig.requests.at(-1).prompts).toEqual(["Write outside", "Keep it in the repository"]);
  expect(readFileSync(outside, "utf8")).toBe("mine");
});

test("several wait at once, and each closes on every device", async ({ app, rig, pairAnother }) => {
  rig.script = doing(askToRun("touch one", "First"), askToRun("touch two", "Second"));
  const sessionId = await rig.start("Do two things");
  const phone = await pairAnother({ viewport: SIZES.phone });
  await expect(app.getByText("A new device")).toBeVisible();
  for (const page of [app, phone]) await openSession(page, rig, sessionId);
  await expect(asking(phone, "Run this command?")).toHaveCount(2);
  await button(asking(app, "Run this command?").filter({ hasText: "touch two" }), "Approve").tap();
  await expect(asking(phone, "Run this command?")).toHaveText([/touch one/]);
  await button(app, "Stop").tap();
  await expect(asking(phone, "Run this command?")).toHaveCount(0);
  expect(["one", "two"].map((name) => existsSync(join(rig.folder, name)))).toEqual([false, true]);
});

test("approving for the session covers a repeat", async ({ app, rig }) => {
  const append = [askToRun("echo x >> log.txt", "To log")];
  rig.script = (request) => inSequence(request, append, append, [say("Done.")]);
  await openSession(app, rig, await rig.start("Twice"));
  await button(app, "Approve for this session").tap();
  await expect(transcript(app)).toContainText("Done.");
  expect(readFileSync(join(rig.folder, "log.txt"), "utf8")).toBe("x\nx\n");
});

test("a permission says what it unlocks", async ({ app, rig }) => {
  rig.script = doing(
    callTool("request_permissions", {
      reason: "To install",
      permissions: { network: { enabled: true } },
    }),
  );
  await openSession(app, rig, await rig.start("Install"));
  await expect(asking(app, "Allow more access?")).toContainText(/Use the network.*To install/);
  await button(app, "Approve").tap();
  await expect(transcript(app)).toContainText("Done.");
  expect(rig.requests.at(-1).toolResults[0]).toContain('"enabled":true');
});

test("an MCP tool is approved, and its form filled in", async ({ app, rig }) => {
  rig.script = doing(callMcpTool("deploy", "publish", { site: "bakery" }));
  await openSession(app, rig, await rig.start("Publish"));
  await expect(asking(app, "Use this tool?")).toContainText("bakery");
  await button(app, "Approve").tap();
  await expect(button(app, "Answer")).toBeDisabled();
  await app.getByRole("radio", { name: "preview" }).check();
  await app.getByRole("spinbutton", { name: "Copies" }).fill("2");
  await button(app, "Answer").tap();
  await expect(transcript(app)).toContainText("Done.");
  expect(rig.requests.at(-1).toolResults[0]).toMatch(/^(?=.*preview)(?=.*copies\\?":2)/s);
});
