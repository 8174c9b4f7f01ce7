import { spawn } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../../tests/rig";
import { addStandIns } from "../../../tests/rig/stand-ins";
import { startDesktop } from "../../../tests/rig/stand-ins/desktop";
import { expectAccessible } from "./accessibility";
import { button, choose, expect, messageBox, openSession, test } from "./fixtures";
import { asFile } from "./pixels";

test("the iPad works beside Codex Desktop", async ({ app, rig }) => {
  const { HOME } = rig.env;
  const [first, second] = [await rig.finish("First"), await rig.finish("Second")];
  let desktop = await startDesktop(HOME);
  const [bundle, support] = [
    join(HOME, "Applications/Codex.app"),
    join(HOME, "Library/Application Support/Codex"),
  ];
  for (const folder of [`${bundle}/Contents/MacOS`, `${bundle}/Contents/Resources/codex`, support])
    mkdirSync(folder, { recursive: true });
  const debugging = `[ "$*" = "--remote-debugging-address=127.0.0.1 --remote-debugging-port=0" ] && echo ${desktop.port} > "${support}/DevToolsActivePort"`;
  writeFileSync(
    `${bundle}/Contents/MacOS/Codex`,
    `#!/bin/sh\n${debugging}\nwhile [ -d "${bundle}" ] && ! rm "$HOME/quit" 2>/dev/null; do sleep 0.1; done\n`,
    { mode: 0o755 },
  );
  addStandIns(rig.env, { osascript: 'touch "$HOME/quit"', open: 'echo "$@" > "$HOME/opened"' });
  const running = spawn(`${bundle}/Contents/MacOS/Codex`, { env: rig.env });
  await rig.bridge.stop();
  await rig.startBridge();

  await test.step("it is opt-in, and quits nothing unasked", async () => {
    await openSession(app, rig, first);
    await choose(app, "Session menu", "Open on Mac");
    await until(
      () =>
        existsSync(join(HOME, "opened")) &&
        readFileSync(join(HOME, "opened"), "utf8").includes(`codex://threads/${first}`),
    );
    await expect(button(app, "Staying here")).toHaveCount(0);
    expect((await rig.cli("desktop")).stderr).toContain("--relaunch");
    expect(running.exitCode).toBeNull();
    await desktop.show(first);
    expect((await rig.cli("desktop", "--relaunch")).stdout).toMatch(/Send prompt +Found/);
    expect(running.exitCode).toBe(0);
  });

  await test.step("attach, dictate and submit", async () => {
    const text = 'Say "${hi}" `now`';
    await messageBox(app).fill(text);
    await app
      .getByLabel("Add files")
      .setInputFiles([
        asFile("a.png", readFileSync("public/icon-180.png")),
        asFile("crash.log", "trace"),
      ]);
    await button(app, "Review").waitFor();
    await button(app, "Attach on Mac").tap();
    await expect(app.getByText("in the Mac's composer")).toBeVisible();
    expect(await desktop.read("submitted")).toEqual([]);
    await expectAccessible(app);
    await button(app, "Dictate").tap();
    await expect.poll(() => desktop.read("isRecording")).toBe(true);
    await button(app, "Send prompt").tap();
    await expect
      .poll(async () => (await desktop.read("submitted")).join().replace(/png \d+/, "png"))
      .toBe(`[image-1.png][crash.log 5]${text} and spoken words`);
    await expect(button(app, "Dictate")).toBeEnabled();
  });

  await test.step("a mismatch does nothing, and what is unconfirmed is not retried", async () => {
    const attach = (actionId?) =>
      rig.attempt("desktop.attach", { sessionId: first, message: { text: "Hello" } }, actionId);
    await desktop.show(first, second);
    expect((await attach()).error).toMatchObject({
      code: "not_done",
      message: expect.stringContaining("not showing this session"),
    });
    await desktop.show(`client-new-thread:${second}`, first);
    await desktop.page.evaluate(
      (id) =>
        document.body.insertAdjacentHTML(
          "beforeend",
          `<p data-app-action-sidebar-thread-id="${id}">`,
        ),
      first,
    );
    expect((await attach()).error.code).toBe("not_done");
    await desktop.page.evaluate(() => document.querySelector("p").remove());
    await desktop.page.evaluate(() => (window.isStuck = true));
    expect([(await attach("once")).error.code, (await attach("once")).error.code]).toEqual([
      "unconfirmed",
      "unconfirmed",
    ]);
    await desktop.page.evaluate(() =>
      document.body.append(document.querySelector("[data-composer-navigation-target]").cloneNode()),
    );
    expect((await attach()).error.message).toContain("exactly one composer");
    expect(await desktop.read("pastes")).toBe(3);
  });

  await test.step("following survives a restart of Desktop, and leaves a draft alone", async () => {
    await button(app, "Staying here").tap();
    await messageBox(app).fill("Half a thought");
    await desktop.show(second);
    await expect(button(app, "On the Mac: Second")).toBeVisible();
    await expect(messageBox(app)).toHaveValue("Half a thought");
    await button(app, "On the Mac: Second").tap();
    await desktop.close();
    appendFileSync(
      join(rig.env.CODEX_HOME, "config.toml"),
      '\n[desktop.codex-micro-layout.slots.ACT12]\nkeycapId = "APPR"\n',
    );
    desktop = await startDesktop(HOME);
    writeFileSync(join(support, "DevToolsActivePort"), `${desktop.port}\n/devtools/browser/x`);
    await desktop.show(first);
    await expect(app.getByRole("heading", { level: 1 })).toHaveText("First");
    await button(app, "Some controls are off").tap();
    await expect(app.getByRole("region", { name: "On the Mac" })).toContainText(
      /Send promptOff\. .*ACT12 is remapped.*DictateFound/,
    );
    await app.goto(rig.network.origin);
    await button(app, "Open current Mac session").tap();
    await expect(messageBox(app)).toHaveValue("Half a thought");
  });
  await desktop.close();
});
