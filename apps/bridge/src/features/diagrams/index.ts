import { type InputOf, LapdeskError } from "@lapdesk/protocol";
import type { HandlersOf } from "../../dispatch/handlers";
import type { RecordStore } from "../../store/record-store";
import type { Agents } from "../agents";
import { layOut } from "./layout";

function requireSound({ blocks, arrows }: InputOf<"diagram.publish">): void {
  const ids = new Set<string>();
  for (const { id, x, y } of blocks) {
    if (ids.has(id)) throw new LapdeskError("bad_input", `Two blocks have the id “${id}”.`);
    if ((x === undefined) !== (y === undefined))
      throw new LapdeskError("bad_input", `The block “${id}” needs both x and y, or neither.`);
    ids.add(id);
  }
  const missing = arrows.flatMap(({ from, to }) => [from, to]).find((end) => !ids.has(end));
  if (missing !== undefined)
    throw new LapdeskError("bad_input", `An arrow names “${missing}”, which is not a block.`);
}

export function diagramHandlers(records: RecordStore, agents: Agents): HandlersOf<"diagram"> {
  return {
    "diagram.publish"(input) {
      const { sessionId, diagramId, baseRevision, title, blocks, arrows } = input;
      agents.session(sessionId);
      requireSound(input);
      const id = `${sessionId}:${diagramId}`;
      const known = records.get("diagrams", id);
      if (baseRevision !== (known?.revision ?? 0)) {
        throw new LapdeskError(
          "stale",
          `“${diagramId}” is at revision ${known?.revision ?? 0}, not ${baseRevision}. Read it, and make the change on that.`,
        );
      }
      const revision = baseRevision + 1;
      records.put("diagrams", {
        id,
        sessionId,
        diagramId,
        title,
        revision,
        blocks: layOut(blocks, arrows, known?.blocks ?? []),
        arrows,
      });
      return { diagramId, revision };
    },
    "diagram.list"({ sessionId }) {
      agents.session(sessionId);
      const own = records.list("diagrams").filter((diagram) => diagram.sessionId === sessionId);
      return {
        diagrams: own.map(({ diagramId, title, revision }) => ({ diagramId, title, revision })),
      };
    },
    "diagram.read"({ sessionId, diagramId }) {
      const known = records.get("diagrams", `${sessionId}:${diagramId}`);
      if (!known)
        throw new LapdeskError("not_found", `This session has no diagram “${diagramId}”.`);
      const { title, revision, blocks, arrows } = known;
      return { diagramId, title, revision, blocks, arrows };
    },
  };
}
