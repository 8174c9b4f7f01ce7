import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "primary" | "secondary" | "plain" | "danger" | "icon";
  icon?: LucideIcon;
}

export function Button({
  look = "secondary",
  icon: Icon,
  children,
  className = "",
  ...props
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${className}`} data-look={look} {...props}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  ...props
}: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button look="icon" aria-label={label} title={label} {...props} />;
}
