import "./composer.css";
import { ArrowUp, PenLine } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { hasContent } from "../../data/drafts";
import { useClient, useDraft } from "../../data/hooks";
import { type Delivery, describeFailedSend } from "../../data/sender";
import { Button } from "../../ui/Button";
import { Problem } from "../../ui/Problem";
import { useFittedHeight } from "../../ui/useFittedHeight";
import { useTask } from "../../ui/useTask";
import { openBoardFor } from "../boards";
import { Tray } from "./Tray";

/** Safari reports this for the Enter that confirms an input method, after composing has ended. */
const COMPOSING_KEY_CODE = 229;

interface ComposerProps {
  draftKey: string;
  deliver: Delivery;
  placeholder?: string;
  autoFocus?: boolean;
  /** Buttons that go before Send. */
  children?: ReactNode;
}

/** Return makes a new line, as on a touch keyboard it must. With Command or Control it sends. */
function isSendKey({ key, metaKey, ctrlKey, nativeEvent }: KeyboardEvent): boolean {
  const isComposing = nativeEvent.isComposing || nativeEvent.keyCode === COMPOSING_KEY_CODE;
  return key === "Enter" && (metaKey || ctrlKey) && !isComposing;
}

/** The one way out to an agent. */
export function Composer({
  draftKey,
  deliver,
  placeholder = "Message",
  autoFocus,
  children,
}: ComposerProps): ReactNode {
  const client = useClient();
  const draft = useDraft(draftKey);
  const task = useTask(describeFailedSend);
  const box = useRef<HTMLTextAreaElement>(null);
  const send = (): void => task.run(() => client.sender.send(draftKey, deliver));

  useFittedHeight(box, draft.text);

  return (
    <div className="composer">
      <Problem text={task.problem} />
      <Tray draft={draft} />
      <textarea
        ref={box}
        rows={1}
        aria-label="Message"
        placeholder={placeholder}
        autoFocus={autoFocus}
        value={draft.text}
        onChange={({ target }) => void client.drafts.update(draftKey, { text: target.value })}
        onKeyDown={(event) => isSendKey(event) && send()}
      />
      <div className="row">
        <Button look="plain" icon={PenLine} onClick={() => void openBoardFor(client, draftKey)}>
          Draw
        </Button>
        <span className="spacer" />
        {children}
        <Button
          look="primary"
          icon={ArrowUp}
          disabled={!hasContent(draft) || draft.sending !== null}
          onClick={send}
        >
          Send
        </Button>
      </div>
    </div>
  );
}
