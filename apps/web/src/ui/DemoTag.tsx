import type { ReactNode } from "react";
import { useBridge } from "../data/hooks";

export function DemoTag(): ReactNode {
  return useBridge()?.demo && <span className="tag">Demo</span>;
}
