import { once } from "node:events";
import { createServer } from "node:net";
import { LapdeskError } from "@lapdesk/protocol";

export function describePortFailure(port: number, error: unknown): LapdeskError {
  const { code } = error as NodeJS.ErrnoException;
  return new LapdeskError(
    "cannot_start",
    `Port ${port} ${code === "EADDRINUSE" ? "is in use" : `can't be opened (${code})`}. Choose another with --port.`,
  );
}

export async function requireFreePort(port: number): Promise<void> {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: unknown) => {
    throw describePortFailure(port, error);
  });
  await once(server.close(), "close");
}
