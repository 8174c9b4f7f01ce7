import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { say } from "@lapdesk/scripted-model";
import { connectToCodex } from "./codex-client";
import { until } from "./index";
import { createRandom, sentence } from "./random";

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const AT_ONCE = 8;

/**
 * Gives Codex a long history quickly. One real turn's file is copied with new ids and words, and
 * Codex then indexes each copy itself. `turnCounts` has one entry for each session to make.
 */
export async function seedHistory(rig, turnCounts) {
  const { script } = rig;
  rig.script = () => [say("SEED_REPLY")];
  const modelId = await rig.finish("SEED_PROMPT");
  rig.script = script;
  const codex = await connectToCodex(rig);
  const { path } = (await codex.call("thread/read", { threadId: modelId })).thread;
  const read = () => readFileSync(path, "utf8").trim().split("\n");
  const [head, ...lines] = await until(() => read().at(-1).includes("task_complete") && read());
  const turnLines = lines
    .filter((line) => /"type":"(task_|item_completed)|SEED_/.test(line))
    .join("\n");
  await codex.call("thread/archive", { threadId: modelId });
  await rig.bridge.stop();

  const random = createRandom();
  function copyTurn() {
    const ids = new Map([[modelId, modelId]]);
    return turnLines
      .replace(UUID, (id) => ids.get(id) ?? ids.set(id, randomUUID()).get(id))
      .replaceAll("SEED_PROMPT", sentence(random, 6))
      .replaceAll(
        "SEED_REPLY",
        `${sentence(random, 12)}\\n\\n- ${sentence(random, 20)}\\n- **${sentence(random, 4)}**`,
      );
  }
  const sessionIds = turnCounts.map((turns) => {
    const id = randomUUID();
    let ordinal = 0;
    const text = [head, ...Array.from({ length: turns }, copyTurn), ""].join("\n");
    writeFileSync(
      path.replace(modelId, id),
      text.replaceAll(modelId, id).replace(/"ordinal":\d+/g, () => `"ordinal":${ordinal++}`),
    );
    return id;
  });

  const waiting = [...sessionIds];
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (let threadId; (threadId = waiting.pop());) {
        await codex.call("thread/resume", { threadId, excludeTurns: true });
        await codex.call("thread/unsubscribe", { threadId });
      }
    }),
  );
  codex.close();
  await rig.sandbox.endCodexServer("SIGTERM");
  await rig.startBridge();
  const isListed = async () =>
    (await rig.call("session.list")).sessions.filter(({ activity }) => activity).length >=
    turnCounts.length;
  await until(async () => (await isListed()) || sleep(300), "the seeded sessions", 120_000);
  return sessionIds;
}
