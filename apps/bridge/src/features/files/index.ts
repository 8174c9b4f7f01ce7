import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import { lstat, open, realpath } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { LapdeskError, MAX_OPENED_FILE_BYTES } from "@lapdesk/protocol";
import type { HandlersOf } from "../../dispatch/handlers";
import { findImageType } from "../../store/image-type";
import type { RecordStore } from "../../store/record-store";
import { type Agents } from "../agents";
import { folderOfPlace } from "../workspaces";

function mediaTypeOf(path: string, content: Buffer): string {
  if (content.toString("latin1", 0, 5) === "%PDF-") return "application/pdf";
  const imageType = findImageType(content);
  if (imageType) return imageType;
  if (content.includes(0) || !isUtf8(content)) return "application/octet-stream";
  return /\.(md|markdown)$/i.test(path) ? "text/markdown" : "text/plain";
}

/** Reads a file only if, with every link followed, it lies inside the folder. */
export async function readInside(
  folder: string,
  path: string,
): Promise<{ path: string; content: Buffer }> {
  const root = await realpath(folder);
  const target = await realpath(resolve(root, path)).catch(() => null);
  // One answer for both, so that asking tells nothing about what is outside.
  const notInside = new LapdeskError(
    "not_found",
    `There is no file ${path} inside this session's folder.`,
  );
  if (!target?.startsWith(join(root, sep))) throw notInside;
  // Without blocking, in case it is a pipe.
  const file = await open(
    target,
    constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
  ).catch(({ code }: NodeJS.ErrnoException) => {
    throw new LapdeskError("denied", `${path} can't be opened (${code}).`);
  });
  try {
    const opened = await file.stat();
    // The agent may have swapped a folder for a link since the path was checked.
    const isSame = (await realpath(target)) === target && (await lstat(target)).ino === opened.ino;
    if (!isSame || !opened.isFile()) throw notInside;
    if (opened.size > MAX_OPENED_FILE_BYTES)
      throw new LapdeskError(
        "too_large",
        `${path} is over ${MAX_OPENED_FILE_BYTES / 1024 / 1024} MiB.`,
      );
    return { path: relative(root, target), content: await file.readFile() };
  } finally {
    await file.close();
  }
}

export function fileHandlers(records: RecordStore, agents: Agents): HandlersOf<"file"> {
  return {
    "file.search": async ({ place, query }) => ({
      paths: await agents.controlOf(agents.ofPlace(place), "searchFiles")(
        folderOfPlace(records, place),
        query,
      ),
    }),
    async "file.read"({ sessionId, path: given }) {
      const { path, content } = await readInside(
        folderOfPlace(records, { besideSessionId: sessionId }),
        given,
      );
      return { path, mediaType: mediaTypeOf(path, content), base64: content.toString("base64") };
    },
  };
}
