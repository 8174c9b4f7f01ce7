import type { SessionId } from "@lapdesk/protocol";
import { Download, ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import type { Client } from "../../data/client";
import { useClient } from "../../data/hooks";
import { goBack } from "../../ui/navigation";
import { lastName } from "../../ui/paths";
import { Problem } from "../../ui/Problem";
import { Sheet } from "../../ui/Sheet";
import { describeBytes } from "../../ui/sizes";
import { useLoaded } from "../../ui/useLoaded";
import { useObjectUrl } from "../../ui/useObjectUrl";
import { CodeBlock, Markdown } from "../transcript";

const MAX_SHOWN_CHARACTERS = 200_000;

async function fetchFile(
  { commands }: Client,
  sessionId: SessionId,
  path: string,
): Promise<{ blob: Blob; mediaType: string; text: string | null }> {
  const { mediaType, base64 } = await commands.queryOverHttp("file.read", { sessionId, path });
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const isText = mediaType.startsWith("text/");
  // Text is saved under a type that no browser runs, whatever is in it.
  return {
    blob: new Blob([bytes], { type: isText ? "application/octet-stream" : mediaType }),
    mediaType,
    text: isText ? new TextDecoder().decode(bytes) : null,
  };
}

export function FileViewer({ sessionId, path }: { sessionId: SessionId; path: string }): ReactNode {
  const client = useClient();
  const { value: file, problem } = useLoaded(path, () => fetchFile(client, sessionId, path));
  const url = useObjectUrl(file?.blob);
  const name = lastName(path);
  const text = file?.text?.slice(0, MAX_SHOWN_CHARACTERS);
  return (
    <Sheet title={name} size="large" onClose={() => goBack(location.pathname)}>
      <Problem text={problem} />
      {!file && !problem && <p className="soft">Opening…</p>}
      {file && (
        <div className="row">
          <span className="soft spacer">
            {describeBytes(file.blob.size)}
            {text !== file.text && file.text && ". Only its start is shown."}
          </span>
          {file.mediaType === "application/pdf" && (
            <a className="button" href={url} target="_blank" rel="noreferrer">
              <ExternalLink /> Open
            </a>
          )}
          <a className="button" href={url} download={name}>
            <Download /> Save
          </a>
        </div>
      )}
      {file?.mediaType.startsWith("image/") && (
        <div className="enlarged">
          <img src={url} alt={name} />
        </div>
      )}
      {text !== undefined &&
        (file?.mediaType === "text/markdown" ? (
          <Markdown text={text} />
        ) : (
          <CodeBlock code={text} language={name.split(".").at(-1) ?? ""} />
        ))}
    </Sheet>
  );
}
