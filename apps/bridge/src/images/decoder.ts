import { type ChildProcess, fork } from "node:child_process";
import { failed, type Outcome, unwrap } from "@lapdesk/protocol";
import type { DecoderRequest } from "./decoder-process";

const IDLE_MS = 30_000;
const JOB_TIMEOUT_MS = 60_000;

/** Runs image jobs one at a time, in a process that lives only while there are any. */
export class ImageDecoder {
  private child: ChildProcess | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  /** Rejects unless the whole image decodes. */
  async check(content: Buffer): Promise<void> {
    await this.run({ job: "check", content });
  }

  /** To an upright JPEG of a readable size, with no metadata. */
  convert(content: Buffer): Promise<Buffer> {
    return this.run({ job: "convert", content });
  }

  /** Scales down an image that is larger than is readable, or than `maxBytes`. */
  fit(content: Buffer, maxBytes?: number): Promise<Buffer> {
    return this.run({ job: "fit", content, maxBytes });
  }

  close(): void {
    clearTimeout(this.timer);
    this.child?.kill("SIGKILL");
    this.child = null;
  }

  private run(request: DecoderRequest): Promise<Buffer> {
    const job = this.queue.then(async () => {
      this.closeAfter(JOB_TIMEOUT_MS);
      const outcome = await this.ask(request);
      this.closeAfter(IDLE_MS);
      return unwrap(outcome);
    });
    this.queue = job.catch(() => {});
    return job;
  }

  private ask(request: DecoderRequest): Promise<Outcome<Buffer>> {
    // The build puts that program beside this code.
    if (!this.child?.connected)
      this.child = fork(new URL("./decoder-process.js", import.meta.url), {
        serialization: "advanced",
        stdio: "ignore",
      });
    const child = this.child.removeAllListeners("exit").removeAllListeners("error");
    return new Promise((resolve) => {
      const giveUp = (): void =>
        resolve(failed("unsupported_image", "The Mac's image decoder stopped on this image."));
      child.once("message", resolve).once("exit", giveUp).on("error", giveUp).send(request);
    });
  }

  private closeAfter(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.close(), milliseconds).unref();
  }
}
