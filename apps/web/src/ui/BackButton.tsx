import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./Button";
import { goBack } from "./navigation";

export function BackButton(): ReactNode {
  return <IconButton label="Back" icon={ChevronLeft} onClick={() => goBack("/")} />;
}
