import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { LapdeskError } from "@lapdesk/protocol";

const APP_NAMES = ["ChatGPT", "Codex"];
const SUPPORT_FOLDERS = [...APP_NAMES, "com.openai.codex", "com.openai.chatgpt"];
const QUIT_TIMEOUT_MS = 30_000;

const run = promisify(execFile);

/** The app's bundle. A ChatGPT.app counts only if it has Codex inside. */
export function findDesktopApp({ HOME = homedir() }: NodeJS.ProcessEnv): string | undefined {
  const bundles = [join(HOME, "Applications"), "/Applications"].flatMap((folder) =>
    APP_NAMES.map((name) => join(folder, `${name}.app`)),
  );
  return bundles.find(
    (bundle) =>
      ["codex", "codex-cli"].some((name) => existsSync(join(bundle, "Contents/Resources", name))) &&
      executableOf(bundle),
  );
}

/** An update can rename the program and leave the bundle's name. Empty when there is none. */
function executableOf(bundle: string): string {
  return (
    APP_NAMES.map((name) => join(bundle, "Contents/MacOS", name)).find((path) =>
      existsSync(path),
    ) ?? ""
  );
}

async function listInstances(bundle: string): Promise<string[]> {
  const { stdout } = await run("/bin/ps", ["-axww", "-o", "args="], { maxBuffer: Infinity });
  return stdout.split("\n").filter((line) => line.includes(executableOf(bundle)));
}

/** Ports that Desktop says it listens on. Its file outlasts it, so each has to be tried. */
export async function listDebuggingPorts(env: NodeJS.ProcessEnv): Promise<number[]> {
  const files = SUPPORT_FOLDERS.map((name) =>
    join(env.HOME ?? homedir(), "Library/Application Support", name, "DevToolsActivePort"),
  );
  const written = files
    .filter((path) => existsSync(path))
    .map((path) => readFileSync(path, "utf8"));
  const bundle = findDesktopApp(env);
  const given = (bundle ? await listInstances(bundle) : []).map(
    (line) => /--remote-debugging-port=(\d+)/.exec(line)?.[1] ?? "",
  );
  return [...written, ...given].map((text) => Number.parseInt(text)).filter((port) => port > 0);
}

export async function openInDesktop(env: NodeJS.ProcessEnv, threadId: string): Promise<void> {
  const bundle = findDesktopApp(env);
  if (!bundle) throw new LapdeskError("unsupported", "Codex Desktop is not installed on the Mac.");
  await run("open", ["-a", bundle, `codex://threads/${threadId.toLowerCase()}`], { env }).catch(
    () => {
      throw new LapdeskError("not_done", "The Mac could not open Codex Desktop.");
    },
  );
}

/** Asks the app to quit, as its own menu would, and starts it with debugging on loopback. */
export async function relaunchDesktop(env: NodeJS.ProcessEnv, bundle: string): Promise<void> {
  const isRunning = async (): Promise<boolean> => (await listInstances(bundle)).length > 0;
  // Its answer says nothing: the user may refuse in a dialog. Whether it is gone does.
  if (await isRunning())
    await run(
      "osascript",
      ["-e", "on run {bundle}", "-e", "tell application bundle to quit", "-e", "end run", bundle],
      { env },
    ).catch(() => {});
  for (const deadline = Date.now() + QUIT_TIMEOUT_MS; await isRunning(); await sleep(200)) {
    if (Date.now() > deadline)
      throw new LapdeskError(
        "timed_out",
        "Codex Desktop did not quit. Quit it yourself, and run this again.",
      );
  }
  const child = spawn(
    executableOf(bundle),
    ["--remote-debugging-address=127.0.0.1", "--remote-debugging-port=0"],
    { env, detached: true, stdio: "ignore" },
  );
  child.unref();
  await once(child, "spawn");
}
