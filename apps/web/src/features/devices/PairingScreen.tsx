import "./pairing.css";
import { LapdeskError } from "@lapdesk/protocol";
import { ScanLine, Share, SquarePlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { pair } from "../../data/client";
import { useClient } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { deferred } from "../../ui/deferred";
import { Problem } from "../../ui/Problem";
import { useTask } from "../../ui/useTask";
import { guessDeviceName, invitationIn, shouldInstallFirst } from "./invitation";

const Scanner = deferred(async () => (await import("./Scanner")).Scanner);

function InstallSteps(): ReactNode {
  return (
    <ol className="install-steps">
      <li>
        <Share />
        <span>
          Tap <b>Share</b> in Safari's toolbar.
        </span>
      </li>
      <li>
        <SquarePlus />
        <span>
          Choose <b>Add to Home Screen</b>.
        </span>
      </li>
      <li>
        <ScanLine />
        <span>Open Lapdesk from there, and scan the same code.</span>
      </li>
    </ol>
  );
}

function LinkEntry({ onLink }: { onLink(link: string): void }): ReactNode {
  const [isScanning, setIsScanning] = useState(false);
  return (
    <>
      <p>
        Run <code>npm run pair</code> or <code>lapdesk pair</code> on the Mac, then scan its code.
      </p>
      {isScanning ? (
        <Scanner
          onScan={(link) => {
            setIsScanning(false);
            onLink(link);
          }}
        />
      ) : (
        <Button look="primary" icon={ScanLine} onClick={() => setIsScanning(true)}>
          Scan the code
        </Button>
      )}
      <input
        className="field"
        aria-label="Pairing link"
        placeholder="Or paste the link"
        autoCapitalize="off"
        autoCorrect="off"
        onChange={({ target }) => invitationIn(target.value) && onLink(target.value.trim())}
      />
    </>
  );
}

export function PairingScreen(props: {
  invitation: string | null;
  wasRevoked: boolean;
}): ReactNode {
  const client = useClient();
  const [invitation, setInvitation] = useState(props.invitation);
  const task = useTask();
  const installFirst = shouldInstallFirst();

  async function takeLink(link: string): Promise<void> {
    if (!invitationIn(link)) throw new Error("That is not a Lapdesk pairing code.");
    if (URL.canParse(link) && new URL(link).origin !== location.origin) {
      throw new Error(`That code is for ${new URL(link).origin}. Open it in the browser instead.`);
    }
    setInvitation(invitationIn(link));
  }

  async function connect(token: string): Promise<void> {
    await pair(client, { invitation: token, name: guessDeviceName() }).catch((error: unknown) => {
      if (error instanceof LapdeskError && error.code === "invitation_invalid") setInvitation(null);
      throw error;
    });
  }

  return (
    <main className="pairing">
      <div className="stack">
        <img src="/icon.svg" alt="" width={72} height={72} />
        <h1>{installFirst ? "Add Lapdesk to your Home Screen" : "Pair with your Mac"}</h1>
        {props.wasRevoked && <p>This device is no longer paired. Its drafts are kept.</p>}
        {installFirst && (
          <>
            <InstallSteps />
            <p>Or stay in Safari, without offline use or notifications.</p>
          </>
        )}
        {invitation ? (
          <>
            {!installFirst && (
              <p>
                This device will be able to read your sessions, send messages and approve commands
                at {location.host}.
              </p>
            )}
            <Button
              look={installFirst ? "secondary" : "primary"}
              disabled={task.isRunning}
              onClick={() => task.run(() => connect(invitation))}
            >
              Connect
            </Button>
          </>
        ) : (
          <LinkEntry onLink={(link) => task.run(() => takeLink(link))} />
        )}
        <Problem text={task.problem} />
      </div>
    </main>
  );
}
