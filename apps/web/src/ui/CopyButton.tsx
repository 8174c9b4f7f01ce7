import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./Button";

const CONFIRM_MS = 1500;

export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [isCopied, setIsCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setIsCopied(true);
    setTimeout(() => setIsCopied(false), CONFIRM_MS);
  }
  return (
    <IconButton
      className="copy"
      label={isCopied ? "Copied" : label}
      icon={isCopied ? Check : Copy}
      onClick={() => void copy()}
    />
  );
}
