import { LapdeskError } from "@lapdesk/protocol";
import type { HandlersOf } from "../../dispatch/handlers";
import { sha256 } from "../../hash";
import type { BlobStore } from "../../store/blob-store";
import { findImageType } from "../../store/image-type";
import type { Agents } from "../agents";
import { readInside } from "../files";

export function cardHandlers(agents: Agents, blobs: BlobStore): HandlersOf<"card" | "sketch"> {
  return {
    "card.show": () => ({}),
    async "sketch.ask"({ sessionId, prompt, imagePath }) {
      if (!imagePath) return { prompt, image: null };
      const file = await readInside(agents.session(sessionId).folder, imagePath);
      if (!findImageType(file.content))
        throw new LapdeskError(
          "unsupported_image",
          `${imagePath} is not a PNG, JPEG, GIF or WebP image.`,
        );
      const content = await blobs.decoder.fit(file.content);
      const image = sha256(content);
      await blobs.uploadImage(image, content);
      return { prompt, image };
    },
  };
}
