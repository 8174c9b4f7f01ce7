import type { ModelRequest } from "../request";
import { addFile, askToRun, inSequence, type Reply, say, think } from "../steps";
import { afterCommit, askAboutDelivery, SCENES, WORD_MS } from "./scenes";

/** The first messages of the demo's sessions, oldest first. */
export const DEMO_OPENINGS: string[] = Object.keys(SCENES);

/** A PNG's size is in its header. */
function describeSketch(png: Buffer): string {
  return `Your sketch arrived as a ${png.readUInt32BE(16)} × ${png.readUInt32BE(20)} image.`;
}

function takeNote(request: ModelRequest): Reply {
  const path = `notes/${request.threadId.slice(-4)}-${request.prompts.length}.md`;
  const opening = [
    ...request.images.map(describeSketch),
    "I'm a **scripted model**, so I can't really do that, but Codex and everything else here is real.",
    "I'll write your request down and ask to commit it. End a message with `?` and I'll ask you something back.",
  ];
  return inSequence(
    request,
    [
      think("**Reading the request**\n\nA note in the repository shows a patch and an approval."),
      say(opening.join(" "), WORD_MS),
      addFile(path, `# To do\n\n${request.prompt || "Build what the sketch shows."}`),
    ],
    [
      askToRun(
        `git add ${path} && git commit -m "Note a request" ${path}`,
        "The sandbox can't write to .git, and committing needs to.",
      ),
    ],
    afterCommit(request),
  );
}

/** Plays the opening scenes, and answers anything else that is typed. */
export function demoScript(request: ModelRequest): Reply {
  const opening = request.prompts.length === 1 && DEMO_OPENINGS.includes(request.prompt);
  const scene = opening ? SCENES[request.prompt] : undefined;
  if (scene) return scene(request);
  if (request.followsDecline) return [say("Understood. I'll leave that alone.", WORD_MS)];
  return request.prompt.trim().endsWith("?") ? askAboutDelivery(request) : takeNote(request);
}
