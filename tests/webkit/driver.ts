import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { findProgram } from "../../packages/agents/src/environment";
import { until } from "../rig";
import { SIZES } from "../rig/chromium";
import { postJson } from "../rig/device";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

export const hasWebKit = ["WebKitWebDriver", "xvfb-run"].every((name) =>
  findProgram(name, process.env),
);

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** WebKitGTK over WebDriver, with the few moves that the main job needs. It ends with the test. */
export async function startWebKit(home) {
  const port = await findFreePort();
  const driver = spawn(
    "xvfb-run",
    ["-a", "-s", "-screen 0 1280x1024x24", "WebKitWebDriver", `--port=${port}`],
    { env: { HOME: home, PATH: process.env.PATH }, detached: true, stdio: "ignore" },
  );
  onTestFinished(() => void process.kill(-Number(driver.pid)));
  async function post(path, body) {
    const response = await postJson(`http://127.0.0.1:${port}/session${path}`, body);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  const { sessionId } = await until(
    () => post("", { capabilities: { alwaysMatch: {} } }).catch(() => null),
    "WebKit",
    30_000,
  );
  const send = (path, body = {}) => post(`/${sessionId}${path}`, body);
  await send("/window/rect", SIZES.landscape);

  const run = (script, ...args) =>
    send("/execute/sync", { script: `return (${script})(...arguments)`, args });
  const findNamed = (name) =>
    [...document.querySelectorAll("button, a, label, [aria-label]")].find(
      (element) =>
        (element.getAttribute("aria-label") ?? element.textContent.trim()) === name &&
        !element.closest("[inert], [data-unsteady], :disabled"),
    );
  const find = async (name) => (await until(() => run(findNamed, name), name))[ELEMENT];
  return {
    run,
    find,
    open: (url) => send("/url", { url }),
    text: () => run(() => document.body.innerText),
    // Again if the click missed, as it does on something that has just moved.
    press: (name) =>
      until(async () => {
        const element = await find(name);
        const listen = (target) => {
          window.wasPressed = false;
          target.addEventListener("click", () => (window.wasPressed = true));
        };
        await run(listen, { [ELEMENT]: element })
          .then(() => send(`/element/${element}/click`))
          .catch(() => {});
        await sleep(100);
        return run(() => {
          const { wasPressed } = window;
          window.wasPressed = false;
          return wasPressed;
        });
      }, `${name} to be pressed`),
    type: async (name, text) => send(`/element/${await find(name)}/value`, { text }),
    draw: (points) =>
      send("/actions", {
        actions: [
          {
            type: "pointer",
            id: "pen",
            parameters: { pointerType: "pen" },
            actions: [
              { type: "pointerMove", x: points[0][0], y: points[0][1] },
              { type: "pointerDown", button: 0 },
              ...points.map(([x, y]) => ({
                type: "pointerMove",
                x: Math.round(x),
                y: Math.round(y),
              })),
              { type: "pointerUp", button: 0 },
            ],
          },
        ],
      }),
  };
}
