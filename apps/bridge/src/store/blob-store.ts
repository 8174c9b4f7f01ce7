import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { ImageSource } from "@lapdesk/agents";
import { LapdeskError, MAX_BLOB_BYTES } from "@lapdesk/protocol";
import { sha256 } from "../hash";
import { makePrivateFolder } from "../state-folder";
import { findImageType } from "./image-type";

/** Images, each in a file named by its SHA-256. */
export class BlobStore {
  private readonly folder: string;
  /** Hashes of imported files by path and time of change, so a transcript's are read once. */
  private readonly imported = new Map<string, string | null>();

  constructor(stateFolder: string) {
    this.folder = makePrivateFolder(join(stateFolder, "blobs"));
  }

  has(hash: string): boolean {
    return existsSync(join(this.folder, hash));
  }

  pathOf(hash: string): string {
    if (!this.has(hash)) throw new LapdeskError("not_found", "That image is not on the Mac.");
    return join(this.folder, hash);
  }

  async read(hash: string): Promise<{ content: Buffer; mediaType: string }> {
    const content = await readFile(this.pathOf(hash));
    return { content, mediaType: findImageType(content) ?? "application/octet-stream" };
  }

  upload(hash: string, content: Buffer): void {
    if (sha256(content) !== hash) {
      throw new LapdeskError(
        "bad_input",
        "The upload does not match its hash, so it was damaged on the way.",
      );
    }
    if (!findImageType(content)) {
      throw new LapdeskError("unsupported_image", "That is not a PNG, JPEG, GIF or WebP image.");
    }
    this.save(hash, content);
  }

  /** Copies in an image that a transcript refers to. Null when it is gone, too large or no image. */
  import(source: ImageSource): string | null {
    if ("base64" in source) return this.importContent(Buffer.from(source.base64, "base64"));
    const { path } = source;
    try {
      const file = statSync(path);
      if (!file.isFile() || file.size > MAX_BLOB_BYTES) return null;
      if (dirname(path) === this.folder) return basename(path);
      const key = `${file.mtimeMs} ${path}`;
      if (!this.imported.has(key)) this.imported.set(key, this.importContent(readFileSync(path)));
      return this.imported.get(key) ?? null;
    } catch {
      return null;
    }
  }

  private importContent(content: Buffer): string | null {
    if (content.length > MAX_BLOB_BYTES || !findImageType(content)) return null;
    const hash = sha256(content);
    this.save(hash, content);
    return hash;
  }

  private save(hash: string, content: Buffer): void {
    if (this.has(hash)) return;
    const partial = join(this.folder, `${hash}.partial`);
    try {
      writeFileSync(partial, content, { mode: 0o600, flush: true });
      renameSync(partial, join(this.folder, hash));
    } finally {
      rmSync(partial, { force: true });
    }
  }
}
