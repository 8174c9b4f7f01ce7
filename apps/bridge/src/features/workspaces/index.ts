import { existsSync, realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { LapdeskError, type Place } from "@lapdesk/protocol";
import type { HandlersOf } from "../../dispatch/handlers";
import type { RecordStore } from "../../store/record-store";

function requireFolder(path: string): string {
  if (!existsSync(path)) throw new LapdeskError("not_found", `The folder ${path} does not exist.`);
  if (!statSync(path).isDirectory())
    throw new LapdeskError("bad_input", `${path} is a file, not a folder.`);
  return realpathSync(path);
}

function unusedId(records: RecordStore, name: string): string {
  const stem =
    name
      .toLowerCase()
      .replace(/[^\w.]+/g, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 100) || "workspace";
  let id = stem;
  for (let count = 2; records.get("workspaces", id); count++) id = `${stem}-${count}`;
  return id;
}

export function folderOfPlace(records: RecordStore, place: Place): string {
  const found =
    "workspaceId" in place
      ? records.get("workspaces", place.workspaceId)
      : records.get("sessions", place.besideSessionId);
  if (!found)
    throw new LapdeskError("not_found", "That workspace is not on the Mac. Choose another.");
  return requireFolder(found.folder);
}

export function workspaceHandlers(records: RecordStore): HandlersOf<"workspace"> {
  return {
    "workspace.add"({ folder: path, id }) {
      const folder = requireFolder(path);
      const same = records.list("workspaces").find((workspace) => workspace.folder === folder);
      if (same && (id ?? same.id) === same.id) return same;
      const clash = same ?? (id === undefined ? undefined : records.get("workspaces", id));
      if (clash)
        throw new LapdeskError(
          "bad_input",
          `${clash.folder} is already the workspace “${clash.id}”.`,
        );
      const name = basename(folder) || folder;
      const workspace = { id: id ?? unusedId(records, name), name, folder };
      records.put("workspaces", workspace);
      return workspace;
    },
    "workspace.remove"({ workspaceId }) {
      if (!records.get("workspaces", workspaceId)) {
        throw new LapdeskError("not_found", `No workspace has the id ${workspaceId}.`);
      }
      records.remove("workspaces", workspaceId);
      return {};
    },
    "workspace.list": () => ({ workspaces: records.list("workspaces") }),
  };
}
