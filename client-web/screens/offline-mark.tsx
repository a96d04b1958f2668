import type { JSX } from "preact";

export const OfflineMark = ({ word = "Offline" }: { word?: string }): JSX.Element => (
  <span class="pill offline" role="status" title="This page reconnects by itself">
    <span class="spinner" /> {word}
  </span>
);
