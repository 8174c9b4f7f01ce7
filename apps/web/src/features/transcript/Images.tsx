import { type ReactNode, useState } from "react";
import { BlobImage } from "../../ui/BlobImage";
import { Sheet } from "../../ui/Sheet";

export function Images({ hashes }: { hashes: Array<string | null> }): ReactNode {
  const [enlarged, setEnlarged] = useState<string | null>(null);
  if (hashes.length === 0) return null;
  return (
    <div className="images">
      {hashes.map((hash, index) => (
        <button
          key={index}
          type="button"
          className="thumbnail"
          disabled={!hash}
          aria-label={`Enlarge image ${index + 1}`}
          onClick={() => setEnlarged(hash)}
        >
          <BlobImage hash={hash} alt={`Image ${index + 1}`} />
        </button>
      ))}
      {enlarged && (
        <Sheet title="Image" size="large" onClose={() => setEnlarged(null)}>
          <div className="enlarged">
            <BlobImage hash={enlarged} alt="The image, enlarged" />
          </div>
        </Sheet>
      )}
    </div>
  );
}
