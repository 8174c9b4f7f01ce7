import { ImageOff } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useClient, useReach } from "../data/hooks";

/** Images need the device's credential, so they are fetched and not linked. Null stands for one that is gone. */
export function BlobImage({ hash, alt }: { hash: string | null; alt: string }): ReactNode {
  const { blobs } = useClient();
  const [url, setUrl] = useState<string | null>(null);
  const [hasFailed, setHasFailed] = useState(false);
  const isWorthRetrying = useReach() === "live" && hasFailed;
  const [attempt, setAttempt] = useState(0);
  if (isWorthRetrying && attempt === 0) setAttempt(1);

  useEffect(() => {
    if (!hash) return undefined;
    const loading = blobs.read(hash).then(URL.createObjectURL);
    let isCurrent = true;
    loading.then(
      (loaded) => isCurrent && setUrl(loaded),
      () => isCurrent && setHasFailed(true),
    );
    return () => {
      isCurrent = false;
      loading.then(URL.revokeObjectURL, () => {});
    };
  }, [blobs, hash, attempt]);

  if (url) return <img src={url} alt={alt} draggable={false} />;
  return hash && !hasFailed ? null : (
    <span className="soft" role="img" aria-label="Image not available">
      <ImageOff />
    </span>
  );
}
