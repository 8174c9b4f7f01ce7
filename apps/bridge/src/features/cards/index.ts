import type { HandlersOf } from "../../dispatch/handlers";
import { sha256 } from "../../hash";
import type { BlobStore } from "../../store/blob-store";
import type { Agents } from "../agents";
import { readInside } from "../files";

export function cardHandlers(agents: Agents, blobs: BlobStore): HandlersOf<"card" | "sketch"> {
  return {
    "card.show": () => ({}),
    async "sketch.ask"({ sessionId, prompt, imagePath }) {
      if (!imagePath) return { prompt, image: null };
      const { content } = await readInside(agents.session(sessionId).folder, imagePath);
      const image = sha256(content);
      await blobs.uploadImage(image, content);
      return { prompt, image };
    },
  };
}
