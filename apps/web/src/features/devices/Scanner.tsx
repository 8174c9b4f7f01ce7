import { frameLoop, QRCanvas, rearCamera } from "qr/dom.js";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Problem } from "../../ui/Problem";

/** An installed app can't be opened by the camera's link, so it reads the code itself. */
export function Scanner({ onScan }: { onScan(text: string): void }): ReactNode {
  const video = useRef<HTMLVideoElement>(null);
  const [hasFailed, setHasFailed] = useState(false);
  const report = useEffectEvent(onScan);

  useEffect(() => {
    const decoder = new QRCanvas({}, { cropToSquare: false });
    const running = rearCamera(video.current as HTMLVideoElement).then((camera) => {
      const stopReading = frameLoop(() => {
        void camera
          .readFrame(decoder, true)
          .then((text) => typeof text === "string" && report(text));
      });
      return () => {
        stopReading();
        camera.stop();
      };
    });
    running.catch(() => setHasFailed(true));
    return () =>
      void running.then(
        (stop) => stop(),
        () => {},
      );
  }, []);

  if (hasFailed)
    return (
      <Problem text="The camera can't be used. Allow it in the system's settings, or paste the link." />
    );
  return <video ref={video} className="scanner" aria-label="Camera" playsInline muted />;
}
