import { createHash } from "node:crypto";
import { once } from "node:events";
import { PROTOCOL_VERSION, unwrap } from "@lapdesk/protocol";
import { WebSocket } from "ws";
import { until } from "./index";

/** Pairs over HTTP as the app does, and gives the means to speak the wire protocol by hand. */
export async function pairDevice(rig, name = "Test iPad") {
  const { origin } = rig.network;
  const invitation = (await rig.call("device.invite")).url.split("=")[1];
  const pairing = unwrap(await (await postJson(`${origin}/api/pair`, { invitation, name })).json());
  const device = {
    ...pairing,
    invitation,
    fetch: (path, init = {}) =>
      fetch(origin + path, {
        ...init,
        headers: { authorization: `Bearer ${pairing.credential}`, ...init.headers },
      }),
    ticket: async () =>
      unwrap(await (await device.fetch("/api/ticket", { method: "POST" })).json()).ticket,
    upload: (body, hash = createHash("sha256").update(body).digest("hex")) =>
      device.fetch(`/api/blobs/${hash}`, {
        method: "PUT",
        body,
        headers: { "content-type": "application/octet-stream" },
      }),
    async connect(hello = {}) {
      const socket = new WebSocket(`${origin.replace("http", "ws")}/api/socket`);
      const frames = [];
      socket
        .on("message", (data: Buffer) => frames.push(JSON.parse(data.toString())))
        .on("error", () => {});
      const closed = new Promise((resolve) => socket.once("close", resolve));
      await once(socket, "open");
      const send = (frame) => socket.send(JSON.stringify(frame));
      const next = (type) =>
        until(() => {
          const index = frames.findIndex((frame) => frame.type === type);
          return index !== -1 && frames.splice(index, 1)[0];
        }, `a ${type} frame`);
      send({
        type: "hello",
        protocol: PROTOCOL_VERSION,
        ticket: await device.ticket(),
        cursor: null,
        ...hello,
      });
      return { socket, frames, closed, send, next };
    },
  };
  return device;
}

export function postJson(url, body, headers = {}) {
  return fetch(url, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json", ...headers },
  });
}
