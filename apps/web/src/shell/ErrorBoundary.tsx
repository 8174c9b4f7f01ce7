import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";

export class ErrorBoundary extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    return (
      <Empty
        title="This screen stopped working"
        action={
          <Button look="primary" onClick={() => location.assign("/")}>
            Reopen Lapdesk
          </Button>
        }
      >
        Your drafts and sessions are safe.
      </Empty>
    );
  }
}
