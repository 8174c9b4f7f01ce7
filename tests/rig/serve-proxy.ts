import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";

/** An HTTPS proxy on loopback that treats requests as Tailscale Serve does. Returns its origin. */
export async function startServeProxy(target: string, folder: string) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  execFileSync(
    "openssl",
    [
      "req",
      "-x509",
      "-newkey",
      "rsa:2048",
      "-nodes",
      "-subj",
      "/CN=localhost",
      "-keyout",
      key,
      "-out",
      cert,
    ],
    { stdio: "ignore" },
  );
  const { hostname: host, port } = new URL(target);
  const headersFor = ({ headers }) => ({
    ...headers,
    "x-forwarded-for": "100.64.0.2",
    "x-forwarded-host": headers.host,
    "x-forwarded-proto": "https",
    "tailscale-user-login": "user@example.invalid",
    "tailscale-user-name": "User",
  });
  const server = createServer(
    { key: readFileSync(key), cert: readFileSync(cert) },
    (incoming, response) => {
      const outgoing = request(
        { host, port, path: incoming.url, method: incoming.method, headers: headersFor(incoming) },
        (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      incoming.pipe(
        outgoing.on("error", () =>
          response.headersSent ? response.destroy() : response.writeHead(502).end(),
        ),
      );
    },
  );
  server.on("upgrade", (incoming, socket) =>
    passUpgrade({ url: incoming.url, headers: headersFor(incoming) }, socket, Number(port)),
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `https://localhost:${server.address().port}`;
}

export function passUpgrade({ url, headers }, socket, port: number) {
  const upstream = connect(port, "127.0.0.1");
  upstream.write(
    [
      `GET ${url} HTTP/1.1`,
      ...Object.entries(headers).map((header) => header.join(": ")),
      "\r\n",
    ].join("\r\n"),
  );
  for (const [from, to] of [
    [socket, upstream],
    [upstream, socket],
  ])
    from
      .on("error", () => {})
      .on("close", () => to.destroy())
      .pipe(to);
}
