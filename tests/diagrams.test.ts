import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { callTool, inSequence, say } from "@lapdesk/scripted-model";
import fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import { layOut } from "../apps/bridge/src/features/diagrams/layout";
import { pairDevice } from "./rig/device";
import { SEED } from "./rig/random";
import { rigForTest } from "./rig/vitest";

const block = (id) => ({ id, label: id });

test.for(["direct", "code"])(
  "with %s tools, an agent reaches only its own diagrams, and gets the user's image",
  async (toolStyle) => {
    const rig = await rigForTest({ toolStyle });
    const otherId = await rig.finish("Other");
    const flow = { diagramId: "flow", title: "Flow", blocks: [block("a")] };
    const calls: Array<[string, object, string]> = [
      ["diagram_publish", { ...flow, sessionId: otherId }, '"revision":1'],
      ["diagram_publish", flow, "is at revision 1, not 0"],
      [
        "diagram_publish",
        { ...flow, diagramId: "bad", arrows: [{ from: "a", to: "z" }] },
        "“z”, which is not a block",
      ],
      [
        "diagram_publish",
        {
          ...flow,
          diagramId: "big",
          blocks: Array.from({ length: 257 }, (_, index) => block(`b${index}`)),
        },
        "256",
      ],
      ["card_show", { card: { type: "html", html: "<p>" } }, "bad_input"],
      [
        "sketch_ask",
        { prompt: "Draw", imagePath: "../.gitconfig" },
        "inside this session's folder",
      ],
      ["diagram_list", {}, '"diagramId":"flow"'],
      ["diagram_read", { diagramId: "flow" }, '"width":150'],
      ["sketch_ask", { prompt: "Draw" }, "Like so"],
    ];
    rig.script = (request) =>
      inSequence(request, ...calls.map(([tool, input]) => [callTool(`lapdesk_${tool}`, input)]), [
        say("Done"),
      ]);
    const sessionId = await rig.start("Draw");
    // Noise, so that six of them are more than one frame to Codex can hold.
    const png = await sharp(randomBytes(3_000_000), {
      raw: { width: 1000, height: 1000, channels: 3 },
    })
      .png()
      .toBuffer();
    await (await pairDevice(rig)).upload(png);
    const message = {
      text: "Like so",
      images: Array.from({ length: 6 }, () => createHash("sha256").update(png).digest("hex")),
    };
    await rig.call("blocker.answer", {
      blockerId: (await rig.untilBlocker()).id,
      answer: { type: "show", message },
    });
    await rig.untilStatus(sessionId, "completed");
    const { toolResults, toolImages } = rig.requests.at(-1);
    expect(toolResults).toEqual(calls.map(([, , said]) => expect.stringContaining(said)));
    expect(toolImages).toHaveLength(6);
    expect((await rig.call("diagram.list", { sessionId: otherId })).diagrams).toEqual([]);
  },
);

test("the CLI publishes back what it read, once", async () => {
  const rig = await rigForTest();
  const diagram = (...args) => rig.cli("diagram", "--session", sessionId, ...args);
  const sessionId = await rig.finish("Hello");
  const path = join(rig.folder, "flow.json");
  writeFileSync(path, `\uFEFF${JSON.stringify({ title: "Flow", blocks: [block("a")] })}\r\n`);
  expect((await diagram("publish", path)).stdout).toContain("“flow” as revision 1");
  writeFileSync(path, (await diagram("read", "flow")).stdout);
  expect((await diagram("publish", path)).exitCode).toBe(0);
  expect(await diagram("publish", path)).toMatchObject({
    exitCode: 10,
    stderr: expect.stringContaining("at revision 2"),
  });
  expect((await diagram()).stdout).toMatch(/flow +2 +Flow/);
});

test("any graph is laid out with no block on another", () => {
  const graph = fc.tuple(
    fc.array(fc.string({ maxLength: 120 }), { minLength: 1, maxLength: 256, size: "max" }),
    fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 512, size: "max" }),
  );
  fc.assert(
    fc.property(graph, ([labels, pairs]) => {
      const arrows = pairs.map(([from, to]) => ({
        from: `${from % labels.length}`,
        to: `${to % labels.length}`,
      }));
      const placed = layOut(
        labels.map((label, id) => ({ id: `${id}`, label })),
        arrows,
        [],
      );
      const isApart = (a, b) =>
        a.x + a.width <= b.x ||
        b.x + b.width <= a.x ||
        a.y + a.height <= b.y ||
        b.y + b.height <= a.y;
      expect(
        placed.every(
          (a) => Number.isFinite(a.x + a.y) && placed.every((b) => a === b || isApart(a, b)),
        ),
      ).toBe(true);
    }),
    { seed: SEED, numRuns: 30 },
  );
});

test("the bridge lets only a decoded image reach an agent, and sweeps what nothing uses", async () => {
  const rig = await rigForTest();
  const [device, sessionId] = await Promise.all([pairDevice(rig), rig.finish("Hello")]);
  const hashOf = (content) => createHash("sha256").update(content).digest("hex");
  const [sent, unused] = ["180", "192"].map((size) => readFileSync(`public/icon-${size}.png`));
  const cut = sent.subarray(0, sent.length / 2);
  const vast = await sharp({
    create: { width: 10_001, height: 10_000, channels: 3, background: "white" },
  })
    .png({ compressionLevel: 1 })
    .toBuffer();
  expect((await (await device.upload(cut)).json()).error.message).toContain("damaged");
  expect((await (await device.upload(vast)).json()).error.message).toContain("100 megapixels");
  await device.fetch(`/api/files/${hashOf(cut)}`, {
    method: "PUT",
    body: cut,
    headers: { "content-type": "application/octet-stream" },
  });
  const send = (image) =>
    rig.attempt("session.send", { sessionId, message: { text: "", images: [hashOf(image)] } });
  expect((await send(cut)).error.code).toBe("unsupported_image");

  for (const image of [sent, unused]) await device.upload(image);
  await send(sent);
  await rig.call("drawing.keep", {
    name: "Kept",
    sessionId,
    paper: "light",
    document: hashOf(cut),
    thumbnail: hashOf(cut),
    photos: [],
  });
  await rig.bridge.stop();
  const folder = join(rig.env.LAPDESK_HOME, "blobs");
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);
  await rig.startBridge();
  expect(new Set(readdirSync(folder))).toEqual(new Set([sent, cut].map(hashOf)));
});
