import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface FileButtonProps {
  label: string;
  icon: LucideIcon;
  showsLabel?: boolean;
  imagesOnly?: boolean;
  /** Opens the camera at once. Otherwise iOS offers the camera, the library and Files. */
  usesCamera?: boolean;
  onFiles(files: File[]): void;
}

export function FileButton({
  label,
  icon: Icon,
  showsLabel,
  imagesOnly,
  usesCamera,
  onFiles,
}: FileButtonProps): ReactNode {
  return (
    <label
      className="button file-button"
      data-look={showsLabel ? "secondary" : "icon"}
      title={label}
    >
      <Icon />
      {showsLabel && label}
      <input
        type="file"
        aria-label={label}
        multiple={!usesCamera}
        accept={imagesOnly || usesCamera ? "image/*" : undefined}
        capture={usesCamera ? "environment" : undefined}
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          // So that choosing the same file again is a change too.
          target.value = "";
          if (files.length > 0) onFiles(files);
        }}
      />
    </label>
  );
}
