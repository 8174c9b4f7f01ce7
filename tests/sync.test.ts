import "fake-indexeddb/auto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { applyMutation, unwrap } from "@lapdesk/protocol";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { startBridge } from "../apps/bridge/src/bridge";
import { Connection } from "../apps/web/src/data/connection";
import { openDatabase } from "../apps/web/src/data/database";
import { Replica } from "../apps/web/src/data/replica";
import { NO_RECORDS, TableEditor } from "../apps/web/src/data/tables";
import { arrangeLayout } from "../apps/web/src/features/layout";
import { until } from "./rig";
import { pairDevice } from "./rig/device";
import { startNetwork } from "./rig/network";
import { SEED } from "./rig/random";

vi.stubGlobal("WebSocket", WebSocket);

const device = fc.constantFrom(0, 1);
const sessionId = fc.constantFrom("a", "b", "c", "d");
const groupId = fc.constantFrom("g", "h", "i");
const orNull = (arbitrary) => fc.option(arbitrary, { freq: 3 });
const named = (name, fields) => fc.tuple(fc.constant(name), fc.record(fields));
const edit = fc.oneof(
  named("layout.move", { sessionId, groupId: orNull(groupId), beforeId: orNull(sessionId) }),
  named("layout.addGroup", {
    groupId,
    kind: fc.constantFrom("section", "case"),
    name: sessionId,
    colour: fc.constant("red"),
    sectionId: orNull(groupId),
  }),
  named("layout.moveGroup", { groupId, sectionId: orNull(groupId), beforeId: orNull(groupId) }),
  named("layout.removeGroup", { groupId }),
  named("settings.change", { theme: fc.constantFrom("light", "dark") }),
  fc.tuple(fc.constantFrom("layout.pin", "layout.unpin"), fc.record({ sessionId })),
  fc.tuple(
    fc.constant("session.markRead"),
    fc.record({ sessionId, upTo: fc.integer({ min: 1, max: 99 }) }),
  ),
);
const step = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constant("edit"), device, edit) },
  {
    weight: 2,
    arbitrary: fc.tuple(
      fc.constant("network"),
      fc.constantFrom("up", "down", "silent", "no replies"),
    ),
  },
  { weight: 2, arbitrary: fc.tuple(fc.constant("reconnect"), device) },
  { weight: 3, arbitrary: fc.tuple(fc.constant("wait"), fc.nat(15)) },
  fc.tuple(fc.constant("reload"), device),
  fc.tuple(fc.constant("restart")),
);

/** The real bridge and two copies of the app's real data layer, with a faulty network between. */
async function play(steps) {
  const stateFolder = mkdtempSync(join(tmpdir(), "lapdesk-"));
  const network = await startNetwork();
  const faults = [];
  async function start() {
    const agentEnv = { HOME: stateFolder, PATH: "" };
    const started = await startBridge({
      stateFolder,
      agentEnv,
      port: 0,
      origin: network.origin,
      webRoot: stateFolder,
      demo: false,
      log() {},
    });
    network.bridgePort = started.origins.port;
    return started;
  }
  async function open(pairing) {
    const replica = new Replica(openDatabase(pairing.deviceId));
    await replica.load();
    const connection = new Connection(network.origin, replica, (fault) => faults.push(fault));
    connection.start(pairing);
    return { pairing, replica, connection };
  }
  let bridge = await start();
  const call = async (name) =>
    unwrap(
      await bridge.dispatcher.dispatch({
        caller: { role: "owner", deviceId: null },
        surface: "cli",
        name,
        input: {},
      }),
    );
  const clients = await Promise.all(
    [0, 1].map(async () => open(await pairDevice({ network, call }))),
  );
  const made = [[], []];

  const moves = {
    async edit(index, [name, input]) {
      await clients[index].connection.mutate(name, input);
      made[index].push([name, input]);
    },
    network: (mode) => (mode === "no replies" ? (network.mode = mode) : network.reset(mode)),
    reconnect: (index) => clients[index].connection.replaceSocket(),
    wait: (milliseconds) => sleep(milliseconds),
    async reload(index) {
      clients[index].connection.close();
      clients[index].replica.close();
      clients[index] = await open(clients[index].pairing);
    },
    async restart() {
      await bridge.close();
      bridge = await start();
    },
  };

  try {
    for (const [move, ...args] of steps) await moves[move](...args);
    network.reset("up");
    for (const { connection } of clients) connection.replaceSocket();
    await until(
      async () =>
        (await Promise.all(clients.map(({ replica }) => replica.readOutbox(1)))).flat().length ===
          0 &&
        clients.every(
          ({ replica, connection }) =>
            connection.isLive && replica.cursor.revision === bridge.records.cursor.revision,
        ),
    );

    // The journal says in which order the two devices' edits were taken. Each is there exactly once.
    const journal = new Sqlite(join(stateFolder, "lapdesk.db"), { readonly: true });
    const taken = journal.prepare("SELECT device_id, command FROM journal ORDER BY id").raw().all();
    journal.close();
    const expected = new TableEditor(NO_RECORDS);
    for (const [deviceId, command] of taken) {
      const [name, input] =
        made[clients.findIndex(({ pairing }) => pairing.deviceId === deviceId)].shift();
      expect(command).toBe(name);
      applyMutation(expected, name, input);
    }
    const { pins, groups } = expected.tables;
    const shown = arrangeLayout({ pins, groups }).flatMap((section) => [section, ...section.cases]);
    expect([shown.flatMap(({ sessionIds }) => sessionIds).length, shown.length - 1]).toEqual([
      pins.size,
      groups.size,
    ]);
    expect([made, faults]).toEqual([[[], []], []]);

    for (const { replica, pairing } of clients) {
      const stored = new Replica(openDatabase(pairing.deviceId));
      await until(
        async () => (await stored.load()) ?? stored.cursor?.revision === replica.cursor.revision,
      );
      for (const [collection] of Object.entries(expected.tables).filter(
        ([name]) => !["agents", "bridge", "desktop", "devices"].includes(name),
      )) {
        expect(replica.view.getState()[collection]).toEqual(expected.tables[collection]);
        expect(stored.view.getState()[collection]).toEqual(expected.tables[collection]);
      }
    }
  } finally {
    for (const { connection } of clients) connection.close();
    network.close();
    await bridge.close();
    rmSync(stateFolder, { recursive: true });
  }
}

test("two devices converge through edits, drops and restarts, with no edit lost or doubled", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 60, size: "max" }), play),
    { seed: SEED, numRuns: 15, endOnFailure: true },
  );
});
