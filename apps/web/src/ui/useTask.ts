import { useState } from "react";
import { describeError } from "../data/notices";

export interface Task {
  isRunning: boolean;
  problem: string | null;
  run(work: () => Promise<unknown>): void;
}

/** Work started by a tap, whose failure is shown where the tap was. */
export function useTask(describe: (error: unknown) => string = describeError): Task {
  const [running, setRunning] = useState(0);
  const [problem, setProblem] = useState<string | null>(null);
  function run(work: () => Promise<unknown>): void {
    setProblem(null);
    setRunning((count) => count + 1);
    work()
      .catch((error: unknown) => setProblem(describe(error)))
      .finally(() => setRunning((count) => count - 1));
  }
  return { isRunning: running > 0, problem, run };
}
