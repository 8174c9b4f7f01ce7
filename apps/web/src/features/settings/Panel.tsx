import "./settings.css";
import type { ReactNode } from "react";

export function Panel({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <div className="panel">{children}</div>
    </section>
  );
}

export function SettingRow({
  label,
  detail,
  children,
}: {
  label: ReactNode;
  detail?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="setting">
      <span className="bar-title">
        {label}
        {detail && <small className="soft">{detail}</small>}
      </span>
      {children}
    </div>
  );
}
