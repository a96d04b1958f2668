// Where things are, as Windows programs see them.
import { join } from "node:path";

export const NODE_FOLDER = "C:\\Program Files\\nodejs";
export const NODE = `${NODE_FOLDER}\\node.exe`;
export const PACKAGE = `${NODE_FOLDER}\\node_modules\\pi-ask-sidecar`;
export const CLI = `${PACKAGE}\\dist\\cli.js`;

/** The real path of a file on drive C. */
export const onDisk = ({ WINEPREFIX }, path) => join(WINEPREFIX, "drive_c", ...path.split("\\").slice(1));

/** Wine shows the real root as drive Z. */
export const onWindows = (path) => `Z:${path.replaceAll("/", "\\")}`;
