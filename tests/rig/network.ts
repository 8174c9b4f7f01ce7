import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A TCP relay between devices and the bridge, which can fail as real networks do. */
export async function startNetwork() {
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (device) => {
    if (network.mode === "down") return void device.destroy();
    const bridge = connect({ port: network.bridgePort, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [device, bridge],
      [bridge, device],
    ]) {
      sockets.add(from);
      from.on("data", (data) => {
        network.bytes += data.length;
        if (network.mode === "no sockets" && data.includes("GET /api/socket")) device.destroy();
        const isSwallowed =
          network.mode === "silent" || (network.mode === "no replies" && from === bridge);
        if (!isSwallowed && !device.destroyed) to.write(data);
      });
      from
        .on("error", () => {})
        .on("close", () => {
          sockets.delete(from);
          to.end();
        });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const network = {
    origin: `http://127.0.0.1:${server.address().port}`,
    bridgePort: 0,
    bytes: 0,
    mode: "up" as "up" | "down" | "silent" | "no replies" | "no sockets",
    /** Drops every connection, and goes on in this mode. */
    reset(mode) {
      network.mode = mode;
      for (const socket of sockets) socket.destroy();
    },
    close() {
      network.reset("down");
      server.close();
    },
  };
  return network;
}
