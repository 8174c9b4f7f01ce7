import type { Place } from "@lapdesk/protocol";
import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { useClient } from "../../data/hooks";
import { useLoaded } from "../../ui/useLoaded";

const MAX_SHOWN_FILES = 5;

export interface SlashCommand {
  name: string;
  description: string;
  /** Without this, words after its name make it an ordinary message. */
  takesWords?: boolean;
  /** `rest` is what was typed after its name. */
  run(rest: string): Promise<unknown> | void;
}

/** The `@word` that ends at the caret. */
export function findMention(text: string, caret: number): string | null {
  return /(?:^|\s)@([^\s@]{1,100})$/.exec(text.slice(Math.max(0, caret - 102), caret))?.[1] ?? null;
}

function Suggestion({ onPick, children }: { onPick(): void; children: ReactNode }): ReactNode {
  // Not taking focus keeps the keyboard up.
  return (
    <button
      type="button"
      className="fold-line"
      onMouseDown={(event) => event.preventDefault()}
      onClick={onPick}
    >
      {children}
    </button>
  );
}

export function CommandSuggestions({
  text,
  commands,
  onPick,
}: {
  text: string;
  commands: SlashCommand[];
  onPick(command: SlashCommand): void;
}): ReactNode {
  const matches = text.startsWith("/")
    ? commands.filter(({ name }) => `/${name}`.startsWith(text.trimEnd().toLowerCase()))
    : [];
  return (
    matches.length > 0 && (
      <div className="suggestions" role="group" aria-label="Commands">
        {matches.map((command) => (
          <Suggestion key={command.name} onPick={() => onPick(command)}>
            <b>/{command.name}</b> <span className="one-line">{command.description}</span>
          </Suggestion>
        ))}
      </div>
    )
  );
}

export function FileSuggestions({
  place,
  query,
  onPick,
}: {
  place: Place;
  query: string;
  onPick(path: string): void;
}): ReactNode {
  const { commands } = useClient();
  const paths =
    useLoaded(query, () => commands.query("file.search", { place, query })).value?.paths ?? [];
  return (
    paths.length > 0 && (
      <div className="suggestions" role="group" aria-label="Files">
        {paths.slice(0, MAX_SHOWN_FILES).map((path) => (
          <Suggestion key={path} onPick={() => onPick(path)}>
            <FileText /> <span className="one-line">{path}</span>
          </Suggestion>
        ))}
      </div>
    )
  );
}
