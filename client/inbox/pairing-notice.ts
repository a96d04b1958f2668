/** What `ask-sidecar web` sends to a host that started it with an IPC channel. It ends when that channel closes. */
export interface PairingNotice {
  link: string;
  /** Sentences for the person. */
  notes: string[];
  /** No server was running, so this one serves. */
  isNew: boolean;
  /** Each line has its own colours. */
  qrCode: { columns: number; lines: string[] };
}
