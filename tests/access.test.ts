import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { commands, MAX_BLOB_BYTES, MAX_FRAME_BYTES } from "@lapdesk/protocol";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startRig, until } from "./rig";
import { pairDevice, postJson } from "./rig/device";
import { rigForTest } from "./rig/vitest";

let rig;
beforeAll(async () => void (rig = await startRig()));
afterAll(() => rig.close());

const codeOf = async (response) => (await (await response).json()).error?.code;

describe("pairing", () => {
  test("an invitation works once, lasts five minutes and travels in the fragment", async () => {
    const { url, expiresAt } = await rig.call("device.invite");
    expect(url).toMatch(new RegExp(`^${rig.network.origin}/#pair=[\\w-]{22}$`));
    expect((expiresAt - Date.now()) / 60_000).toBeCloseTo(5, 1);
    const { invitation } = await pairDevice(rig);
    expect(
      await codeOf(postJson(`${rig.network.origin}/api/pair`, { invitation, name: "Again" })),
    ).toBe("invitation_invalid");
  });

  test("no file or log holds a credential or a prompt", async () => {
    const { credential, invitation } = await pairDevice(rig);
    await rig.finish("the prompt is a pineapple");
    const folder = rig.env.LAPDESK_HOME;
    const files = readdirSync(folder).filter((name) => statSync(join(folder, name)).isFile());
    const stored = files.map((name) => readFileSync(join(folder, name), "latin1")).join();
    expect(stored).toContain(createHash("sha256").update(credential).digest("hex"));
    for (const secret of [credential, invitation]) expect(stored + rig.log).not.toContain(secret);
    expect(rig.log + readFileSync(join(folder, "codex-server.log"), "utf8")).not.toContain(
      "pineapple",
    );
  });

  test("a credential is bound to its origin, and a ticket works once", async () => {
    const device = await pairDevice(rig);
    const elsewhere = postJson(
      `http://127.0.0.1:${rig.bridge.port}/api/v1/session.list`,
      {},
      { authorization: `Bearer ${device.credential}` },
    );
    expect(await codeOf(elsewhere)).toBe("unauthorized");
    const ticket = await device.ticket();
    await (await device.connect({ ticket })).next("patch");
    expect((await (await device.connect({ ticket })).next("error")).error.code).toBe(
      "ticket_invalid",
    );
  });

  test("revoking from the CLI cuts a live socket", async () => {
    const device = await pairDevice(rig, "Old iPad");
    const link = await device.connect();
    await link.next("patch");
    expect((await rig.cli("devices")).stdout).toContain("Old iPad");
    expect((await rig.cli("devices", "revoke", device.deviceId)).exitCode).toBe(0);
    expect(await link.closed).toBe(1008);
    expect(await codeOf(device.fetch("/api/ticket", { method: "POST" }))).toBe("unauthorized");
  });

  test("guessing is rate limited", async () => {
    const own = await rigForTest({ ready: false });
    const codes = [];
    for (let guess = 0; guess < 12; guess++)
      codes.push(
        await codeOf(
          postJson(`${own.network.origin}/api/pair`, { invitation: `x${guess}`, name: "X" }),
        ),
      );
    expect([codes[0], codes.at(-1)]).toEqual(["invitation_invalid", "rate_limited"]);
  });
});

describe("the loopback port", () => {
  test.for([
    [{ host: "rebound.example" }, 403],
    [{ origin: "https://other.example" }, 403],
    [{ "tailscale-funnel-request": "?1" }, 403],
    [{}, 200],
  ])("answers %j with %i", async ([headers, status]) => {
    const [response] = await once(
      request({ host: "127.0.0.1", port: rig.bridge.port, path: "/healthz", headers }).end(),
      "response",
    );
    expect(response.resume().statusCode).toBe(status);
  });

  test("refuses every command without a credential", async () => {
    for (const name of Object.keys(commands))
      expect(await codeOf(postJson(`${rig.network.origin}/api/v1/${name}`, {}))).toBe(
        "unauthorized",
      );
  });

  test("serves the app with a strict policy, and its assets precompressed and immutable", async () => {
    const page = await fetch(rig.network.origin);
    expect(page.headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; script-src 'self';/,
    );
    const script = /src="(\/assets\/[^"]+)"/.exec(await page.text())[1];
    const { headers } = await fetch(rig.network.origin + script, {
      method: "HEAD",
      headers: { "accept-encoding": "br" },
    });
    expect(headers.get("content-encoding")).toBe("br");
    expect(headers.get("cache-control")).toContain("immutable");
  });
});

describe("bad input", () => {
  test("a bad frame gets a coded error, and the socket goes on", async () => {
    const link = await (await pairDevice(rig)).connect();
    const frames = [
      ["{", "bad_frame"],
      ["null", "bad_frame"],
      ['{"type":"launch"}', "bad_frame"],
      ['{"type":"watch","sessionId":"../x"}', "bad_frame"],
      [Buffer.from([0xff, 0x00]), "bad_frame"],
      [" ".repeat(MAX_FRAME_BYTES + 1), "too_large"],
    ];
    for (const [frame, code] of frames) {
      link.socket.send(frame);
      expect((await link.next("error")).error.code).toBe(code);
    }
    link.send({ type: "call", callId: 1, name: "constructor", input: {} });
    expect((await link.next("result")).outcome.error.code).toBe("unknown_command");
    link.send({ type: "call", callId: 2, name: "workspace.add", input: { folder: rig.folder } });
    expect((await link.next("result")).outcome.error.code).toBe("denied");
  });

  test("an action in the outbox is refused, and does not jam the edits behind it", async () => {
    const link = await (await pairDevice(rig)).connect();
    await link.next("patch");
    const before = rig.requests.length;
    link.send({
      type: "push",
      mutations: [
        {
          sequence: 1,
          name: "session.start",
          input: { place: { workspaceId: "shop" }, message: { text: "Hi" } },
        },
        { sequence: 2, name: "layout.pin", input: { sessionId: "s" } },
      ],
    });
    expect((await link.next("refused")).error.code).toBe("bad_input");
    await until(() => link.frames.some(({ acknowledged }) => acknowledged === 2));
    expect(rig.requests).toHaveLength(before);
  });

  test("a bad upload gets a coded error, and the bridge goes on", async () => {
    const device = await pairDevice(rig);
    const png = readFileSync("public/icon-180.png");
    expect(await codeOf(device.upload(png, "0".repeat(64)))).toBe("bad_input");
    expect(await codeOf(device.upload(png, "..%2Flapdesk.db"))).toBe("bad_input");
    expect(await codeOf(device.upload(Buffer.from("<svg onload=alert(1)>")))).toBe(
      "unsupported_image",
    );
    const headers = {
      authorization: `Bearer ${device.credential}`,
      "content-type": "application/octet-stream",
      "content-length": MAX_BLOB_BYTES + 1,
    };
    const oversized = request(`${rig.network.origin}/api/blobs/${"0".repeat(64)}`, {
      method: "PUT",
      headers,
    }).on("error", () => {});
    oversized.write("x");
    expect((await json((await once(oversized, "response"))[0])).error.code).toBe("too_large");
    expect((await device.upload(png)).status).toBe(200);
  });
});
